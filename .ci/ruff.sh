# Lints and formatting of the Python files that the first release did not have.
source .ci/lib.sh
python_env ruff ruff==0.17.8

older=$(git ls-tree -r --name-only 15aaea8)
files=()
while read -r file; do
  if [ -f "$file" ] && ! grep -qxF "$file" <<<"$older"; then
    files+=("$file")
  fi
done < <(git ls-files --cached --others --exclude-standard '*.py')

"$TOOLS/ruff/bin/ruff" check --no-cache "${files[@]}"
"$TOOLS/ruff/bin/ruff" format --no-cache --check "${files[@]}"

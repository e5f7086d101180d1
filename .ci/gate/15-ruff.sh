# Lints and formatting of the Python files, except those of the first release.
source .ci/lib.sh
python_env ruff ruff==0.17.8

older=(
  tests/bench/{jobs,main,measure,python_peer,samples,wire}.py
  tests/clients/{hermes_loop,hermes_worker,relay,studio,test_hermes,test_new_owner,test_sdk}.py
  tests/report/browser/{check,paint,sample,screenshot}.py
  tests/search/evaluate.py
)
files=()
while read -r file; do
  if [ -f "$file" ] && [[ " ${older[*]} " != *" $file "* ]]; then
    files+=("$file")
  fi
done < <(git ls-files --cached --others --exclude-standard '*.py')

"$TOOLS/ruff/bin/ruff" check --no-cache "${files[@]}"
"$TOOLS/ruff/bin/ruff" format --no-cache --check "${files[@]}"

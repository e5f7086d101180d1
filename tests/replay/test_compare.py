"""The comparison must notice each kind of break, and allow each kind of addition."""

import hashlib
import io
import unittest
import zipfile

from compare import Leeway, differences
from judge import breaks
from recorder import Step
from tokens import Tokens

A, B, C, D = (digit * 24 for digit in "abcd")
QA, NEW_QA = b"# QA\n- Result: passed\n", b"# QA\n- Result: passed\n- Authority: agent\n"


def places(old, new, is_catalogue=False):
    return [path for path, _ in differences(old, new, Leeway(is_catalogue))]


def judged(label, old, new, tokens=None, files=({}, {})):
    step = Step(label, print, old, written=files[0], is_catalogue="/list" in label)
    return [path for path, _ in breaks(step, new, files[1], tokens)]


def result(**fields):
    return {"result": fields}


def nest(path, value):
    for key in reversed(path.split(".")):
        value = {key: value}
    return value


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def package(changes=None, sums=None):
    files = {"post.md": b"Post\n", "project.json": b'{"qa": {"date": "d"}}', "qa.md": QA}
    files = {name: data for name, data in (files | (changes or {})).items() if data}
    files["SHA256SUMS"] = sums or "".join(f"{sha256(d)}  {n}\n" for n, d in files.items())
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def stored(name, old, new, tokens):
    return judged("write", {}, {}, tokens, ({name: old}, {name: new}))


class Compare(unittest.TestCase):
    def test_a_field_may_be_added_but_not_lost_or_changed(self):
        self.assertEqual(places({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3}), [])
        self.assertEqual(places({"a": None}, {}), [".a"])
        self.assertEqual(places({"a": [{"b": "x\n"}]}, {"a": [{"b": "y\n"}]}), [".a[0].b"])
        self.assertEqual(places({"a": False}, {"a": 0}), [".a"])

    def test_only_a_catalogue_may_gain_items(self):
        self.assertEqual(places(["a"], ["b", "a"]), [""])
        self.assertEqual(places(["a"], ["b", "a"], True), [])
        old, new = [{"name": "t", "enum": ["a", "b"]}], [{"name": "t", "enum": ["a"]}]
        self.assertEqual(places(old, new, True), ["[t].enum[b]"])

    def test_no_argument_may_become_required(self):
        optional = {"properties": {}}
        one, two = (optional | {"required": names} for names in (["a"], ["a", "b"]))
        self.assertEqual(places(optional, one, True), [".required"])
        self.assertEqual(places(one, two, True), [".required"])


class Revisions(unittest.TestCase):
    def play(self, *pairs):
        tokens = Tokens()
        return [judged("read", result(revision=a), result(revision=b), tokens) for a, b in pairs]

    def test_they_may_differ_but_only_one_to_one(self):
        self.assertEqual(self.play((A, C), (B, D), (A, C)), [[], [], []])
        self.assertTrue(self.play((A, C), (A, D))[1])
        self.assertTrue(self.play((A, C), (B, C))[1])

    def test_they_keep_their_form(self):
        for new in (C[1:], "z" * 24, None):
            self.assertTrue(self.play((A, new))[0])

    def test_arguments_are_translated_and_keep_their_case(self):
        tokens = Tokens()
        judged("read", result(revision=A), result(revision=C), tokens)
        self.assertEqual(tokens.translate([{"r": A}, A.upper(), B]), [{"r": C}, C.upper(), B])

    def test_the_hash_of_a_document_is_no_token(self):
        self.assertTrue(judged("read", result(sha256=A), result(sha256=C), Tokens()))

    def test_the_mixed_run_has_no_tokens(self):
        self.assertTrue(judged("read", result(revision=A), result(revision=C)))
        self.assertTrue(stored("qa.md", QA, NEW_QA, None))
        self.assertTrue(stored("p.zip", package(), package({"qa.md": NEW_QA}), None))


class StoredFiles(unittest.TestCase):
    def test_a_record_may_only_gain(self):
        self.assertFalse(stored("qa.md", QA, NEW_QA, Tokens()))
        self.assertTrue(stored("qa.md", QA, NEW_QA.replace(b"passed", b"failed"), Tokens()))
        self.assertFalse(stored("qa.json", b'{"a": 1}', b'{"a": 1, "b": 2}', Tokens()))
        self.assertTrue(stored("qa.json", b'{"a": 1}', b'{"b": 2}', Tokens()))

    def test_the_same_steps_must_write_them(self):
        for files in (({"qa.md": QA}, {}), ({}, {"qa.md": QA})):
            self.assertEqual(judged("write", {}, {}, Tokens(), files), ["qa.md"])

    def test_a_package_may_gain_only_in_its_generated_entries(self):
        gained = {"qa.md": NEW_QA, "project.json": b'{"qa": {"date": "d", "authority": "a"}}'}
        self.assertFalse(stored("p.zip", package(), package(gained), Tokens()))
        for broken in (
            package({"post.md": b"Post\nMore\n"}),
            package({"post.md": None}),
            package({"other.md": b"x"}),
            package({"qa.md": b"# QA\n"}),
            package({"project.json": b'{"qa": {}}'}),
            package(gained, sums="wrong"),
            package()[:100],
        ):
            self.assertTrue(stored("p.zip", package(), broken, Tokens()))

    def test_a_reply_must_give_the_true_hash_name_and_size(self):
        def about(data):
            return {
                "path": f"p-{sha256(data)[:12]}.zip",
                "sha256": sha256(data),
                "bytes": len(data),
            }

        tokens, old, new = Tokens(), package(), package({"qa.md": NEW_QA})
        stored("p.zip", old, new, tokens)
        self.assertFalse(judged("package", about(old), about(new), tokens))
        for key, stale in about(old).items():
            wrong = about(new) | {key: stale}
            self.assertEqual(judged("package", about(old), wrong, tokens), [f".{key}"])

    def test_a_reply_must_give_the_true_text(self):
        tokens, old = Tokens(), result(text=QA.decode())
        stored("qa.md", QA, NEW_QA, tokens)
        self.assertFalse(judged("read", old, result(text=NEW_QA.decode()), tokens))
        self.assertTrue(judged("read", old, old, tokens))


class Prose(unittest.TestCase):
    def test_it_may_be_reworded_but_not_lost(self):
        for label, path in (
            ("save_document {}", "error.hint"),
            ("initialize ", "result.instructions"),
            ("tools/list {}", "result.description"),
            ("prompts/get studio_prompt", "content.instruction"),
            ("project_budget {}", "result.note"),
            ("hermes-studio status", "stdout"),
            ("hermes-studio status q --json", "stderr"),
        ):
            old, reworded, *lost = (nest(path, text) for text in ("a", "b", " ", None, ["b"]))
            self.assertFalse(judged(label, old, reworded))
            for new in (*lost, {}):
                self.assertTrue(judged(label, old, new), (label, new))

    def test_next_steps_stay_a_list_of_texts(self):
        old = result(next_steps=["a"])
        self.assertFalse(judged("read", old, result(next_steps=["b", "c"])))
        for new in ([], [""], [{"text": "a"}], "a"):
            self.assertTrue(judged("read", old, result(next_steps=new)))

    def test_data_is_not_prose(self):
        for label, path in (
            ("read_project {}", "result.description"),
            ("project_tasks {}", "result.note"),
            ("save_document {}", "error.message"),
            ("tools/list {}", "properties.description.type"),
            ("hermes-studio status --json", "stdout"),
            ("hermes-studio status", "exit"),
        ):
            self.assertTrue(judged(label, nest(path, "a"), nest(path, "b")), label)
        self.assertTrue(judged("hermes-studio status", {"stderr": ""}, {"stderr": "a"}))
        self.assertTrue(judged("hermes-studio status --json", {"stdout": {}}, {"stdout": "a"}))

    def test_only_the_built_in_guidance_is_prose(self):
        for origin, count in (("built_in", 0), ("studio", 3)):
            old = result(origin=origin, text="a", sha256=A, next_offset=None)
            new = result(origin=origin, text="b", sha256=B, next_offset=9)
            self.assertEqual(len(judged("get_guidance {}", old, new)), count)
        old, new = (result(origin="built_in", next_offset=offset) for offset in (None, "9"))
        self.assertTrue(judged("get_guidance {}", old, new))
        old, new = (result(contents=[{"text": text}]) for text in "ab")
        self.assertFalse(judged("resources/read studio://guidance/start", old, new))
        self.assertTrue(judged("resources/read studio://guidance/sop-long", old, new))


class Lists(unittest.TestCase):
    def test_names_may_be_added_but_not_lost_or_moved(self):
        old = result(document_kinds=["a", "b"])
        self.assertFalse(judged("status", old, result(document_kinds=["a", "c", "b"])))
        for new in (["a", "c"], ["b", "a"]):
            self.assertTrue(judged("status", old, result(document_kinds=new)))

    def test_a_message_may_only_gain_choices(self):
        old = nest("error.message", "It takes one of a, b.")
        self.assertFalse(judged("read", old, nest("error.message", "It takes one of a, b, c.")))
        for new in ("It takes one of a, c.", "It needs one of a, b.", "It takes a."):
            self.assertTrue(judged("read", old, nest("error.message", new)))

    def test_an_excused_blocker_hides_no_other(self):
        kept, excused = {"code": "qa_missing"}, {"code": "owner_objection", "message": "p:V4"}
        label, old = "hermes-studio status p --json", nest("stdout.blockers", [kept])
        self.assertFalse(judged(label, old, nest("stdout.blockers", [excused, kept])))
        for new in ([excused], [excused | {"message": "p:V1"}, kept]):
            self.assertTrue(judged(label, old, nest("stdout.blockers", new)))


class Cuts(unittest.TestCase):
    def context(self, text="0123456789", ids="abcd", omitted=1, cut=("canon", "studio_feedback")):
        return result(
            truncated_sections=list(cut),
            sections={"canon": text},
            studio_feedback=[{"id": name} for name in ids],
            omitted=omitted,
        )

    def test_a_cut_may_move_a_little(self):
        for new in (self.context("01234567"), self.context(ids="abc", omitted=2)):
            self.assertFalse(judged("prompt_context {}", self.context(), new))

    def test_nothing_else_may_change(self):
        for new in (
            self.context("01234"),
            self.context("012346789"),
            self.context(ids="abc"),
            self.context(ids="ab", omitted=3),
            self.context(ids="acb", omitted=2),
            self.context("01234567", cut=()),
        ):
            self.assertTrue(judged("prompt_context {}", self.context(), new), new)
        whole, shorter = self.context(cut=()), self.context("01234567", cut=())
        self.assertTrue(judged("prompt_context {}", whole, shorter))

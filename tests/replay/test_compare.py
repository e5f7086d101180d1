"""The comparison must notice each kind of break, and allow each kind of addition."""

import unittest

from compare import differences


def places(old, new, is_catalogue=False):
    return [path for path, _ in differences(old, new, is_catalogue)]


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

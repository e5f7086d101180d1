//! Parses a crate into its modules, with the paths that each one mentions.
//!
//! Code under `#[cfg(test)]` is left out. So are modules named `compat`: they hold the deprecated
//! wrappers that keep the released paths working, and may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

/// The names in a path. A module's own path leaves out `crate`, so the root's is empty.
pub(crate) type Segments = Vec<String>;
pub(crate) type Modules = BTreeMap<Segments, Module>;

#[derive(Default)]
pub(crate) struct Module {
    /// Every path in its code, as it is written.
    pub(crate) paths: BTreeSet<Segments>,
    /// The path behind each name that a `use` brings in.
    pub(crate) uses: BTreeMap<String, Segments>,
    /// The path before each `::*`.
    pub(crate) globs: Vec<Segments>,
    /// Every identifier in its code.
    pub(crate) names: BTreeSet<String>,
}

pub(crate) fn read(root: &Path) -> Modules {
    let mut modules = Modules::new();
    add(&mut modules, Vec::new(), &parse(root), root.parent().unwrap());
    modules
}

fn parse(file: &Path) -> Vec<Item> {
    let source = fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    syn::parse_file(&source).unwrap_or_else(|error| panic!("{file:?}: {error}")).items
}

/// Adds a module and its children, whose files are in `folder`.
fn add(modules: &mut Modules, path: Segments, items: &[Item], folder: &Path) {
    modules.entry(path.clone()).or_default();
    for item in items {
        let Item::Mod(child) = item else {
            modules.get_mut(&path).unwrap().visit_item(item);
            continue;
        };
        if is_for_tests(&child.attrs) || child.ident == "compat" {
            continue;
        }
        let name = child.ident.to_string();
        let (folder, path) = (folder.join(&name), [&path[..], &[name]].concat());
        match &child.content {
            Some((_, items)) => add(modules, path, items, &folder),
            None => {
                let file = Some(folder.with_extension("rs")).filter(|file| file.exists());
                add(modules, path, &parse(&file.unwrap_or(folder.join("mod.rs"))), &folder);
            }
        }
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.filter(|list| list.path.is_ident("cfg")).any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        condition == "test" || condition.starts_with("all(test,")
    })
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let extended = |name: &syn::Ident| match name == "self" && !prefix.is_empty() {
            true => prefix.to_vec(),
            false => [prefix, &[name.to_string()]].concat(),
        };
        let (path, alias) = match tree {
            UseTree::Path(step) => return self.add_use(&extended(&step.ident), &step.tree),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(prefix, tree));
            }
            UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                (prefix.to_vec(), None)
            }
            UseTree::Name(leaf) => (extended(&leaf.ident), extended(&leaf.ident).pop()),
            UseTree::Rename(leaf) => (extended(&leaf.ident), Some(leaf.rename.to_string())),
        };
        self.uses.extend(alias.map(|alias| (alias, path.clone())));
        self.paths.insert(path);
    }

    /// A single word in lower case is left out: it may be a variable that is named like a module.
    fn add_path(&mut self, path: Segments) {
        if path.len() > 1 || path.iter().any(|name| name.starts_with(char::is_uppercase)) {
            self.paths.insert(path);
        }
    }

    /// The arguments of a macro are not parsed, so its paths are pieced together from tokens.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 || !matches!(token, TokenTree::Ident(_)) {
                self.add_path(std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => {
                    self.visit_ident(&name);
                    path.push(name.to_string());
                }
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
        self.add_path(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let attributes = match item {
            Item::Const(item) => &item.attrs[..],
            Item::Enum(item) => &item.attrs,
            Item::Fn(item) => &item.attrs,
            Item::Impl(item) => &item.attrs,
            Item::Macro(item) => &item.attrs,
            Item::Struct(item) => &item.attrs,
            Item::Use(item) => &item.attrs,
            _ => &[],
        };
        if !is_for_tests(attributes) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if !is_for_tests(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
        visit::visit_item_use(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.add_tokens(call.tokens.clone());
        visit::visit_macro(self, call);
    }

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.names.insert(name.to_string());
    }
}

//! The names that a Rust file defines.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, ImplItem, Item, TraitItem, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A `#[test]` function that is not ignored.
    Test,
    Item,
}

/// Each item by its name, and each variant, method or constant of a type as `Type::name`.
pub(super) fn defined_in(source: &str) -> Vec<(String, Kind)> {
    syn::parse_file(source).unwrap().items.iter().flat_map(names).collect()
}

fn names(item: &Item) -> Vec<(String, Kind)> {
    match item {
        Item::Fn(function) if is_test(&function.attrs) => {
            vec![(function.sig.ident.to_string(), Kind::Test)]
        }
        Item::Mod(module) => {
            let inner = module.content.iter().flat_map(|(_, items)| items).flat_map(names);
            // The helpers of a unit test are not rules.
            inner.filter(|(_, kind)| module.ident != "tests" || *kind == Kind::Test).collect()
        }
        Item::Macro(call) if call.mac.path.is_ident("proptest") => {
            property_tests(call.mac.tokens.clone())
        }
        _ => item_names(item).into_iter().map(|name| (name, Kind::Item)).collect(),
    }
}

fn item_names(item: &Item) -> Vec<String> {
    match item {
        Item::Const(item) => vec![item.ident.to_string()],
        Item::Static(item) => vec![item.ident.to_string()],
        Item::Type(item) => vec![item.ident.to_string()],
        Item::Fn(item) => vec![item.sig.ident.to_string()],
        Item::Struct(item) => with_members(&item.ident, item.fields.iter().flat_map(|f| &f.ident)),
        Item::Enum(item) => with_members(&item.ident, item.variants.iter().map(|v| &v.ident)),
        Item::Trait(item) => {
            let methods = item.items.iter().filter_map(|member| match member {
                TraitItem::Fn(method) => Some(&method.sig.ident),
                _ => None,
            });
            with_members(&item.ident, methods)
        }
        Item::Impl(block) => {
            let Type::Path(owner) = &*block.self_ty else {
                return Vec::new();
            };
            let members = block.items.iter().filter_map(|member| match member {
                ImplItem::Fn(method) => Some(&method.sig.ident),
                ImplItem::Const(constant) => Some(&constant.ident),
                _ => None,
            });
            // The type itself may be defined in another file.
            with_members(&owner.path.segments.last().unwrap().ident, members).split_off(1)
        }
        Item::Macro(call) if call.mac.path.is_ident("words") => {
            let declaration = format!("enum {}", without_attributes(call.mac.tokens.clone()));
            item_names(&syn::parse_str(&declaration).unwrap())
        }
        _ => Vec::new(),
    }
}

fn with_members<'a>(
    owner: &syn::Ident,
    members: impl Iterator<Item = &'a syn::Ident>,
) -> Vec<String> {
    let members = members.map(|member| format!("{owner}::{member}"));
    [owner.to_string()].into_iter().chain(members).collect()
}

fn is_test(attributes: &[Attribute]) -> bool {
    let has = |name| attributes.iter().any(|attribute| attribute.path().is_ident(name));
    has("test") && !has("ignore")
}

/// The tokens from the first name on.
fn without_attributes(tokens: TokenStream) -> TokenStream {
    tokens.into_iter().skip_while(|token| !matches!(token, TokenTree::Ident(_))).collect()
}

/// The functions in `proptest!` have arguments that are not Rust, so they are found by their tokens.
fn property_tests(tokens: TokenStream) -> Vec<(String, Kind)> {
    let words: Vec<_> = tokens.into_iter().map(|token| token.to_string()).collect();
    let tests = words.windows(3).filter(|words| words[0] == "[test]" && words[1] == "fn");
    tests.map(|words| (words[2].clone(), Kind::Test)).collect()
}

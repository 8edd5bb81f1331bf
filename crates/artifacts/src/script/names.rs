//! The names that a script calls: finds the unknown ones, and keeps operations from hiding methods.
//!
//! To Rhai, `fn set(value)` is also a method of every value, so `result.set(1)` would call it. Such an
//! operation is read as `set_`, where it is defined and where it is called on `this` or on nothing.

#![expect(deprecated, reason = "Rhai marks `on_parse_token` so to say that it may change")]

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use rhai::{AST, Engine, Position, Token};

/// The tokens that an engine has read.
#[derive(Clone, Default)]
pub(super) struct Tokens(Arc<Mutex<Vec<(Token, Position)>>>);

impl Tokens {
    pub fn record(engine: &mut Engine) -> Self {
        let tokens = Self::default();
        let shared = tokens.clone();
        engine.on_parse_token(move |token, position, _| {
            shared.0.lock().unwrap_or_else(PoisonError::into_inner).push((token.clone(), position));
            token
        });
        tokens
    }

    /// The first call, other than of a method, of a function that nothing defines.
    pub fn unknown_call(&self, engine: &Engine, ast: &AST) -> Option<(String, Position)> {
        let mut known =
            engine.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
        known.extend(ast.iter_functions().map(|function| function.name.to_owned()));
        self.0.lock().unwrap_or_else(PoisonError::into_inner).windows(3).find_map(|three| match three {
            [(Token::Period | Token::Elvis, _), ..] => None,
            [_, (Token::Identifier(name), at), (Token::LeftParen | Token::Unit, _)] => {
                known.iter().all(|own| own != name.as_str()).then(|| (name.to_string(), *at))
            }
            _ => None,
        })
    }

    /// Makes the engine rename those of the operations that are also called on some other value.
    pub fn rename(self, engine: &mut Engine, operations: &BTreeSet<&str>) {
        let tokens = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut hiding, mut own) = (BTreeSet::new(), Vec::new());
        for at in 0..tokens.len() {
            let [(Token::Identifier(name), position), (Token::LeftParen | Token::Unit, _), ..] =
                &tokens[at..]
            else {
                continue;
            };
            match &tokens[..at] {
                _ if !operations.contains(name.as_str()) => {}
                [.., (receiver, _), (Token::Period | Token::Elvis, _)] if receiver.to_string() != "this" => {
                    hiding.insert(name);
                }
                _ => own.push((name, *position)),
            }
        }
        let renamed: BTreeSet<_> =
            own.into_iter().filter(|(name, _)| hiding.contains(name)).map(|(_, at)| at).collect();
        engine.on_parse_token(move |token, position, _| match token {
            Token::Identifier(name) if renamed.contains(&position) => {
                Token::Identifier(Box::new(format!("{name}_").into()))
            }
            other => other,
        });
    }
}

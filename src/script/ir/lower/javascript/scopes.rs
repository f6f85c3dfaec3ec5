//! Block scope. The interpreter has one scope for each function, so a block's `let` and `const` get names of their own.

use oxc_ast::ast::{Statement, VariableDeclaration};

use super::Lowering;
use crate::script::ir::Expr;

impl<'a> Lowering<'a> {
    /// The name under which the interpreter knows the variable that `name` refers to here.
    pub(super) fn variable(&self, name: &str) -> &'a str {
        self.renamed.get(name).copied().unwrap_or_else(|| self.arena.alloc_str(name))
    }

    /// Statements in braces, other than a function's body.
    pub(super) fn inner_block(&mut self, body: &[Statement]) -> Expr<'a> {
        let declarations = body.iter().filter_map(|statement| match statement {
            Statement::VariableDeclaration(declaration) => Some(&**declaration),
            _ => None,
        });
        self.in_scope(declarations, |this| this.block(body))
    }

    /// Lowers code in which `declarations` hide the outer variables of the same names.
    pub(super) fn in_scope<'d, T>(
        &mut self,
        declarations: impl IntoIterator<Item = &'d VariableDeclaration<'d>>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut hidden = Vec::new();
        for declaration in declarations.into_iter().filter(|declaration| declaration.kind.is_lexical()) {
            for identifier in declaration.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()) {
                let name = self.arena.alloc_str(&identifier.name);
                let unique = self.arena.alloc_str(&format!("{name} at {}", identifier.span.start));
                hidden.push((name, self.renamed.insert(name, unique)));
            }
        }
        let lowered = lower(self);
        for (name, outer) in hidden.into_iter().rev() {
            match outer {
                Some(outer) => self.renamed.insert(name, outer),
                None => self.renamed.remove(name),
            };
        }
        lowered
    }
}

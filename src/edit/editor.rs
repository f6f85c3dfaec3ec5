//! Edits one JSON text. Each step is also made on a plain tree, and the two results must agree.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::layout;
use crate::json::{Document, Node, quote};
use crate::text::{Splice, Text};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// The way from the root to a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route(pub Vec<Step>);

impl Route {
    pub fn key(&self, key: &str) -> Self {
        Self([self.0.as_slice(), &[Step::Key(key.to_owned())]].concat())
    }

    pub fn index(&self, index: usize) -> Self {
        Self([self.0.as_slice(), &[Step::Index(index)]].concat())
    }

    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    fn follow<'a>(&self, root: &'a mut Value) -> Option<&'a mut Value> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Key(key) => value.get_mut(key),
            Step::Index(index) => value.get_mut(index),
        })
    }
}

/// `"key":json`
pub fn member(key: &str, json: &str) -> String {
    format!("{}:{json}", quote(key))
}

pub struct Editor {
    document: Document,
    has_edits: bool,
}

impl Editor {
    /// A blank text becomes `{}`.
    pub fn new(document: &Document) -> Result<Self> {
        if let Some(error) = document.errors.first() {
            let at = document.text.position(error.span.start);
            bail!("line {}, column {} has {}", at.line, at.column, error.mistake);
        }
        let document = match &document.root {
            Some(root) if root.is_object() => document.clone(),
            Some(root) => {
                bail!("line {} has {}, not an object", document.text.position(root.span.start).line, root.type_name())
            }
            None => {
                let braces = if document.source().is_empty() { "{}\n" } else { "{}" };
                Document::json(document.text.spliced(&[Splice::insert(0, braces)]))
            }
        };
        Ok(Self { document, has_edits: false })
    }

    pub fn has_edits(&self) -> bool {
        self.has_edits
    }

    pub fn text(&self) -> &Text {
        &self.document.text
    }

    /// A value as it is written, to be put somewhere else.
    pub fn copy(&self, node: &Node) -> Result<String> {
        let json = &self.document.source()[node.span.clone()];
        let is_exact = self.text().spliced(&[Splice::new(node.span.clone(), json)]).bytes() == self.text().bytes();
        ensure!(
            is_exact,
            "line {} has bytes that are not valid text, and a copy would change them",
            self.line_of(node.span.start)
        );
        Ok(json.to_owned())
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.text().position(offset).line
    }

    /// The route to the value that starts at `offset`.
    pub fn route_to(&self, offset: usize) -> Route {
        let nodes = self.document.path_to(offset);
        let steps = nodes.windows(2).map(|pair| {
            let is_child = |node: &Node| node.span == pair[1].span;
            match pair[0].all_members().iter().find(|member| is_child(&member.node)) {
                Some(member) => Step::Key(member.key.to_string()),
                None => Step::Index(pair[0].items().iter().take_while(|item| !is_child(item)).count()),
            }
        });
        Route(steps.collect())
    }

    /// Fails if a key on the way is duplicated, because it is unclear which one is meant.
    pub fn get(&self, route: &Route) -> Result<Option<&Node>> {
        let mut node = self.document.root.as_ref();
        for step in &route.0 {
            let Some(parent) = node else { break };
            node = match step {
                Step::Index(index) => parent.items().get(*index),
                Step::Key(key) => {
                    let mut named = parent.all_members().iter().filter(|member| member.key == *key);
                    let first = named.next();
                    if let Some((first, second)) = first.zip(named.next()) {
                        let [first, second] = [first, second].map(|member| self.text().position(member.key_span.start));
                        bail!(
                            "`{key}` is there twice, on line {} and on line {}, column {}",
                            first.line,
                            second.line,
                            second.column
                        );
                    }
                    first.map(|member| &member.node)
                }
            };
        }
        Ok(node)
    }

    pub fn expect(&self, route: &Route) -> Result<&Node> {
        self.get(route)?.context("the file has changed; try again")
    }

    /// Adds items to the ends of different arrays, all in one step because each step reads the whole text.
    pub fn push(&mut self, additions: &[(Route, Vec<String>)]) -> Result<()> {
        let (mut splices, mut values) = (Vec::new(), Vec::new());
        for (array, items) in additions {
            splices.push(layout::append(&self.document, self.expect(array)?, items));
            values.push((array, items.iter().map(|item| parse(item)).collect::<Result<Vec<_>>>()?));
        }
        self.apply_all(&splices, |root| {
            values
                .into_iter()
                .try_for_each(|(array, items)| array.follow(root)?.as_array_mut().map(|it| it.extend(items)))
        })
    }

    /// Replaces a member's value, or adds the member.
    pub fn set(&mut self, object: &Route, key: &str, json: &str) -> Result<()> {
        let splice = match self.get(&object.key(key))? {
            Some(old) => layout::replace(&self.document, old, json),
            None => layout::append(&self.document, self.expect(object)?, &[member(key, json)]),
        };
        self.apply_member(splice, object, key, json)
    }

    /// Puts another value in the place of one.
    pub fn replace(&mut self, route: &Route, json: &str) -> Result<()> {
        let (splice, value) = (layout::replace(&self.document, self.expect(route)?, json), parse(json)?);
        self.apply(splice, route, |old| {
            *old = value;
            Some(())
        })
    }

    /// Gives an empty object a member, and leaves its blanks where [`Self::remove`] will keep them.
    pub fn set_first(&mut self, object: &Route, key: &str, json: &str) -> Result<()> {
        let splice = Splice::insert(self.expect(object)?.span.start + 1, member(key, json));
        self.apply_member(splice, object, key, json)
    }

    fn apply_member(&mut self, splice: Splice, object: &Route, key: &str, json: &str) -> Result<()> {
        let value = parse(json)?;
        self.apply(splice, object, |object| object.as_object_mut().map(|object| drop(object.insert(key.into(), value))))
    }

    /// Changes parts of a string member, so that the rest stays as it is written.
    pub fn edit_string(&mut self, route: &Route, change: Splice) -> Result<()> {
        let node = self.expect(route)?;
        let value = crate::text::apply(node.as_str().unwrap_or_default(), std::slice::from_ref(&change));
        let splice = self.document.edit_string(node, &[change]).remove(0);
        self.apply(splice, route, |string| string.is_string().then(|| *string = value.into()))
    }

    /// Does nothing if there is no such value.
    pub fn remove(&mut self, route: &Route) -> Result<()> {
        let Some(node) = self.get(route)? else { return Ok(()) };
        let splice = layout::remove(self.expect(&route.parent())?, node.span.start);
        self.apply(splice, &route.parent(), |parent| match route.0.last()? {
            Step::Key(key) => parent.as_object_mut()?.shift_remove(key).map(drop),
            Step::Index(index) => parent.as_array_mut().map(|array| drop(array.remove(*index))),
        })
    }

    fn apply(&mut self, splice: Splice, route: &Route, intent: impl FnOnce(&mut Value) -> Option<()>) -> Result<()> {
        self.apply_all(&[splice], |root| route.follow(root).and_then(intent))
    }

    fn apply_all(&mut self, splices: &[Splice], intent: impl FnOnce(&mut Value) -> Option<()>) -> Result<()> {
        let tree = |document: &Document| document.root.as_ref().map(Node::to_value).unwrap_or_default();
        let mut intended = tree(&self.document);
        let is_possible = intent(&mut intended).is_some();
        let edited = Document::json(self.text().spliced(splices));
        ensure!(
            is_possible && edited.errors.is_empty() && tree(&edited) == intended,
            "the edit would not come out as intended"
        );
        (self.document, self.has_edits) = (edited, true);
        Ok(())
    }
}

fn parse(json: &str) -> Result<Value> {
    Ok(crate::json::parse_strict(json).context("the new value is not JSON")?.to_value())
}

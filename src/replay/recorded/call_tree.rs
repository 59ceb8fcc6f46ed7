//! The tree of calls that a recursive function makes, built up as the function runs.

use std::ops::{Deref, DerefMut, Range};

/// The calls in the order in which they began, so the first is the outermost. A call is identified
/// by its index, and the tree dereferences to a slice of calls.
#[derive(Clone, Debug)]
pub struct CallTree<Data> {
    calls: Vec<CallNode<Data>>,
    innermost: Option<usize>,
}

/// One call: its place in the tree, and what the tree's owner records about it.
#[derive(Clone, Debug)]
pub struct CallNode<Data> {
    pub data: Data,
    pub caller: Option<usize>,
    pub children: Vec<usize>,
    /// How many calls are above it on the stack.
    pub depth: usize,
    /// The range of the tree owner's events that occur in this call and its descendants.
    pub events: Range<usize>,
    /// False if the program stopped inside this call.
    pub has_returned: bool,
}

impl<Data> CallTree<Data> {
    /// The call that is running, unless the stack is empty.
    pub fn innermost(&self) -> Option<usize> {
        self.innermost
    }

    /// Records a new call made by the innermost call. `event_count` is the number of events so far.
    pub fn enter(&mut self, data: Data, event_count: usize) {
        let call = self.calls.len();
        let caller = self.innermost.replace(call);
        if let Some(caller) = caller {
            self.calls[caller].children.push(call);
        }
        self.calls.push(CallNode {
            data,
            caller,
            children: Vec::new(),
            depth: caller.map_or(0, |caller| self.calls[caller].depth + 1),
            events: event_count..event_count,
            has_returned: false,
        });
    }

    /// Records that the innermost call returns. `event_count` is the number of events so far.
    pub fn leave(&mut self, event_count: usize) {
        if let Some(call) = self.pop(event_count) {
            call.has_returned = true;
        }
    }

    /// Ends the calls that were still on the stack when the program stopped.
    pub fn abandon(&mut self, event_count: usize) {
        while self.pop(event_count).is_some() {}
    }

    fn pop(&mut self, event_count: usize) -> Option<&mut CallNode<Data>> {
        let call = &mut self.calls[self.innermost?];
        call.events.end = event_count;
        self.innermost = call.caller;
        Some(call)
    }

    /// Iterates over `call`, its caller, and so on up to the outermost call.
    pub fn stack_from(&self, call: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(call), |&call| self.calls[call].caller)
    }
}

impl<Data> Default for CallTree<Data> {
    fn default() -> Self {
        Self { calls: Vec::new(), innermost: None }
    }
}

impl<Data> Deref for CallTree<Data> {
    type Target = [CallNode<Data>];

    fn deref(&self) -> &Self::Target {
        &self.calls
    }
}

impl<Data> DerefMut for CallTree<Data> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.calls
    }
}

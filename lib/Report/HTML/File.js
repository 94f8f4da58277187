// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Unpacks the data of one file, which Data.cpp describes, and works out the
// state of each line and of each stretch of text.

/* global decode, narrowToTests, claimsByLine */
/* exported CoveredFile, isExpression */

const EXPRESSIONS = new Set(['and-then', 'or-else', 'and', 'or', 'term']);

function isExpression(item) {
  return EXPRESSIONS.has(item.kind);
}

// The state of two things together. What is open is never hidden by the rest.
function joinStates(a, b) {
  if (!a || !b || a === b)
    return a || b;
  const has = (state) => a === state || b === state;
  if (has('partial') || (has('uncovered') && has('covered')))
    return 'partial';
  return ['uncovered', 'unmeasured', 'justified', 'infeasible', 'covered',
          'excluded'].find(has);
}

// Causes come before what follows from them.
function rankOfGap(item, wants, state) {
  const isBlock = item.kind === 'block';
  const ranks = {started: isBlock ? 4 : 1, true: 2, false: 2, dispatched: 3};
  return (ranks[wants] || 5) + (state === 'uncovered' ? 0 : 10);
}

function unpackItem(packed, owner, names, notes, lists) {
  const [kind, role, parent, begin, end, counts, obligations, more] = packed;
  const item = {
    kind: names.kinds[kind], role: names.roles[role], owner,
    parent: owner.items[parent], begin, end, counts: {}, obligations: [],
    ...more,
  };
  const testsAt = (at) => item.lists && lists[item.lists[at]];
  item.tests = testsAt(0);
  for (let at = 0; at < counts.length; at += 2)
    item.counts[names.counters[counts[at]]] = counts[at + 1];
  for (let at = 0; at < obligations.length; at += 4) {
    item.obligations.push({
      metric: names.metrics[obligations[at]],
      wants: names.events[obligations[at + 1]],
      state: names.states[obligations[at + 2]],
      note: notes[obligations[at + 3]],
      builds: item.builds && item.builds[at / 4],
      tests: testsAt(at / 4 + 1),
    });
  }
  if (item.role === 'condition')
    item.parent.condition = item;
  return item;
}

function unpackVariant(packed, names) {
  const [line, lastLine, state, isBranch, written, presence, builds, note] =
    packed;
  return {
    line, lastLine, state: names.states[state], isBranch, builds,
    written: decode(written), presence: decode(presence), note: decode(note),
  };
}

class CoveredFile {
  constructor(data, names) {
    this.source = data.source;
    this.starts = [this.source.startsWith('\xef\xbb\xbf') ? 3 : 0];
    for (const end of this.source.matchAll(/\r\n?|\n/g))
      this.starts.push(end.index + end[0].length);
    if (this.starts[this.starts.length - 1] < this.source.length)
      this.starts.push(this.source.length);
    this.numLines = this.starts.length - 1;

    // By the number of a line, the items that begin on it.
    this.itemsAt = new Map();
    this.items = [];
    const {lists} = data;
    const notes = data.notes.map(decode);
    for (const {name, items, decisions} of data.functions) {
      const owner = {name: decode(name), items: []};
      for (const packed of items) {
        owner.items.push(
          this.place(unpackItem(packed, owner, names, notes, lists)));
      }
      for (const packed of decisions) {
        const root = owner.items[packed.root];
        const decision = {
          ...packed, terms: packed.terms.map((term) => owner.items[term]),
          vectors: packed.vectors.map(
            ([values, count, list]) => [values, count, lists[list]]),
        };
        root.decisions = [...(root.decisions || []), decision];
      }
    }
    this.counts = new Map(data.counts);
    if (names.chosen.size)
      narrowToTests(this, names.chosen);

    this.claimsAt = claimsByLine(data, names.families);
    this.configs = names.configs.map(decode);
    this.variants = data.variants.map((packed) => unpackVariant(packed, names));
    // By line, the variant that begins there, and the innermost one around it.
    this.variantAt = new Map();
    this.variantAround = new Array(this.numLines + 1);
    for (const variant of this.variants) {
      const known = this.variantAt.get(variant.line);
      if (!known || known.state !== 'uncovered')
        this.variantAt.set(variant.line, variant);
      this.variantAround.fill(variant, variant.line, variant.lastLine + 1);
    }
  }

  place(item) {
    this.items.push(item);
    if (item.begin < 0)
      return item;
    const line = this.lineOf(item.begin);
    if (!this.itemsAt.has(line))
      this.itemsAt.set(line, []);
    this.itemsAt.get(line).push(item);
    return item;
  }

  lineOf(offset) {
    let [low, high] = [1, this.numLines];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle - 1] <= offset)
        low = middle;
      else
        high = middle - 1;
    }
    return low;
  }

  // A line that starts no statement shows how often its first item started.
  countAt(line) {
    if (this.counts.has(line) || !this.itemsAt.has(line))
      return this.counts.get(line);
    return this.itemsAt.get(line)[0].counts.started || 0;
  }

  // As it is written, on one line.
  text(begin, end, limit = 160) {
    const text = decode(this.source.slice(begin, Math.min(end, begin + 4096)))
      .replace(/\\?\s+/g, ' ');
    return text.length > limit ? `${text.slice(0, limit)}…` : text;
  }

  // With the macros expanded that hide it, and without its own negation.
  textOf(item) {
    if (item.isImplicit)
      return '(the loop goes on)';
    return item.text ? decode(item.text) : this.text(item.begin, item.end);
  }

  // Makes all states speak of `metric`, or of all metrics if it is null.
  select(metric) {
    this.metric = metric;
    this.states = new Map();
    this.spans = [];
    for (const [line, items] of this.itemsAt) {
      // A macro puts many items on the same text.
      const spans = new Map();
      for (const item of items) {
        const state = this.stateOf(item);
        if (!state)
          continue;
        this.states.set(line, joinStates(this.states.get(line), state));
        const span = this.spanOf(item, state);
        const key = span && `${span.begin}-${span.end}`;
        const known = spans.get(key);
        if (known) {
          known.state = joinStates(known.state, state);
          known.isTerm = known.isTerm || span.isTerm;
        } else if (span) {
          spans.set(key, span);
        }
      }
      spans.forEach((span) => this.spans.push(span));
    }
    if (!metric || metric === 'variant') {
      for (const {line, state} of this.variants)
        this.states.set(line, joinStates(this.states.get(line), state));
    }
    // Inner spans come later, and are painted over the outer ones.
    this.spans.sort((a, b) => a.begin - b.begin || b.end - a.end);
  }

  obligationsOf(item) {
    return item.obligations.filter(
      ({metric}) => !this.metric || metric === this.metric);
  }

  stateOf(item) {
    const state = this.obligationsOf(item).reduce(
      (sum, obligation) => joinStates(sum, obligation.state), null);
    const hasRun =
      (item.isImplicit && item.parent ? item.parent : item).counts.started;
    return state === 'uncovered' && hasRun ? 'partial' : state;
  }

  // Of an item together with its decision.
  stateWithTerms(item) {
    const root = item.condition || item;
    const terms = (root.decisions || []).flatMap(({terms}) => terms);
    return [item, root, ...terms].reduce(
      (sum, part) => joinStates(sum, this.stateOf(part)), null);
  }

  spanOf(item, state) {
    const {begin, end} = item;
    // Terms show what their operators and an unwritten `else` lack.
    const isImplied = isExpression(item) ?
      item.kind !== 'term' && state === 'partial' :
      item.isImplicit && item.role === 'else';
    if (isImplied && !this.metric)
      return null;
    // What a loop or a case lacks says nothing about the statements within.
    const isOfHead = !isExpression(item) && item.counts.started &&
                     state !== 'covered' && state !== 'excluded';
    if (isOfHead || item.isImplicit) {
      const [word] = /^\w*/.exec(this.source.slice(begin, begin + 80));
      return {begin, end: begin + (word.length || 1), state};
    }
    return {begin, end, state, isTerm: item.kind === 'term'};
  }

  // What is not covered on a line, once for each wording, the gravest first.
  gapsAt(line) {
    const gaps = new Map();
    for (const item of this.itemsAt.get(line) || []) {
      for (const {metric, wants, state, note} of this.obligationsOf(item)) {
        if (!note)
          continue;
        const key = `${state} ${note}`;
        const rank = rankOfGap(item, wants, state);
        if (!gaps.has(key))
          gaps.set(key, {state, note, rank, metrics: new Set()});
        gaps.get(key).metrics.add(metric);
      }
    }
    return [...gaps.values()].sort((a, b) => a.rank - b.rank);
  }

  // The first lines of the stretches that need attention, in order.
  gapLines() {
    const lines = [...this.states.keys()].sort((a, b) => a - b);
    return lines.filter((line, at) => {
      const state = this.states.get(line);
      const goesOn = this.states.get(lines[at - 1]) === 'uncovered' &&
        (this.itemsAt.get(line) || []).every((item) => item.parent) &&
        !this.variantAt.has(line) && !this.variantAt.has(lines[at - 1]);
      return state === 'partial' || state === 'unmeasured' ||
             (state === 'uncovered' && !goesOn);
    });
  }
}

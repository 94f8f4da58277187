// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All that is known about one line: what it lacks, the vectors of its
// decisions, what its macros expand to, and how its statements ended.

/* global element, counted, mark, isExpression, familySections */
/* exported inspect */

const MAX_ENTRIES = 200;

const ENDINGS = {
  normal: 'normally', return: 'by return', break: 'by break',
  continue: 'by continue', goto: 'by goto', abrupt: 'abruptly ↯',
  unobserved: 'unobserved',
};
const LOOP_CLASSES = {zero: 'not at all', one: 'once', many: 'more often'};
const BLOCKS = {
  else: 'else', case: 'case', default: 'default', handler: 'catch',
};

function section(title, entries) {
  const rest = entries.length - MAX_ENTRIES;
  return entries.length > 0 && element(
    'section', element('h3', title), entries.slice(0, MAX_ENTRIES),
    rest > 0 && element('p.muted', `and ${counted(rest)} more`));
}

// Browsers would break a line within `->`.
function codeOf(text) {
  return element('code', text.split(/( )/).map(
    (word) => (word.includes('->') ? element('span.word', word) : word)));
}

// A to Z, then AA, AB and so on, as in the formula.
function termLabel(index) {
  const letter = String.fromCharCode(65 + index % 26);
  return index < 26 ? letter : termLabel(Math.floor(index / 26) - 1) + letter;
}

function termRow(file, term, index, pair, showPair) {
  const {state} = term.obligations.find(({metric}) => metric === 'mcdc') ||
                  {state: 'unmeasured'};
  const verdict = pair ?
    element('button.link', {type: 'button', click: () => showPair(index)},
            `pair ${Math.min(...pair) + 1}, ${Math.max(...pair) + 1}`) :
    {
      covered: 'pair in another build', uncovered: 'no pair',
      unmeasured: 'not measured',
    }[state] || state;
  return element(
    'tr', element('th', {scope: 'row'}, termLabel(index)),
    element('td', codeOf(file.textOf(term))),
    element('td.verdict', mark(state), ' ', verdict));
}

// `values` has a letter for each term, a capital if that is effective, and then
// one for the result.
function vectorRow(label, values, count, tests) {
  const cells = Array.from(values.slice(0, -1), (letter) =>
    (/[TF]/.test(letter) ?
      element('td', element('b.effective', {title: 'effective'}, letter)) :
      element('td', letter === '-' ? '–' : letter.toUpperCase())));
  return element(
    count ? 'tr' : 'tr.missing', element('th', {scope: 'row'}, label), cells,
    element('td', values.slice(-1)), element('td', counted(count), tests));
}

function decisionCard(file, {formula, terms, vectors, pairs, missing}, list) {
  const seen = vectors.map(([values, count, tests], at) =>
    vectorRow(`${at + 1}`, values, count, list(tests)));
  // Nobody needs to look for vectors whose terms are all set apart.
  const isOpen = terms.some(({obligations}) => obligations.some(
    ({metric, state}) => metric === 'mcdc' && state === 'uncovered'));
  const isWaived = terms.some(({obligations}) => obligations.some(
    ({state}) => ['justified', 'infeasible', 'excluded'].includes(state)));
  const wanted = (isWaived && !isOpen ? [] : missing).map(
    (values) => vectorRow([mark('uncovered'), ' missing'], values, 0));
  const showPair = (term) => seen.forEach((row, at) => {
    row.classList.toggle('paired', pairs[term].includes(at));
  });
  const headings = ['vector', ...terms.map((_, at) => termLabel(at)), 'result',
                    'count'];
  return element(
    'div.decision', formula !== 'A' && element('code.formula', formula),
    element('table.terms', terms.map(
      (term, at) => termRow(file, term, at, pairs[at], showPair))),
    seen.length + wanted.length > 0 && element('div.scrolls', element(
      'table.vectors',
      element('tr', headings.map(
        (text) => element('th', {scope: 'col'}, text))),
      seen, wanted)));
}

function negated(text) {
  return /^\w+(\([^()]*\))?$/.test(text) ? `!${text}` : `!(${text})`;
}

function conditionOf(file, {begin, condition}) {
  if (condition.isImplicit)
    return '…';
  // Of an operator in the body of a macro, the source has only the macro's use.
  if (condition.kind !== 'term' && condition.decisions &&
      condition.begin === begin && condition.decisions[0].terms.some(
        (term) => term.text)) {
    const [{formula, terms}] = condition.decisions;
    let next = 0;
    return formula.replace(/(!?)[A-Z]+/g, (letters, not) => {
      const text = file.textOf(terms[next++]);
      const bindsLoosely = / (?:(?:[-+*/%&|^]|<<|>>)?=|\?) /.test(text);
      return not ? negated(text) : bindsLoosely ? `(${text})` : text;
    });
  }
  const text = file.textOf(condition);
  return condition.isNegated ? negated(text) : text;
}

// An item as a line of code, or nothing if it needs no line of its own.
function describe(file, item) {
  const condition = () => conditionOf(file, item);
  switch (item.kind) {
  case 'program':
    return `${item.owner.name}()`;
  case 'block':
    return BLOCKS[item.role] &&
           BLOCKS[item.role] + (item.isImplicit ? ' (not written)' : '');
  case 'if':
    return `if (${condition()})`;
  case 'loop':
    return `loop while (${condition()})`;
  case 'do-loop':
    return `do … while (${condition()})`;
  case 'conditional':
    return `(${condition()}) ? … : …`;
  case 'switch':
  case 'try':
    return item.kind;
  default:
    return !['condition', 'operand'].includes(item.role) && file.textOf(item);
  }
}

function countsOf(item, wording) {
  return Object.keys(wording).filter((counter) => item.counts[counter])
    .map((counter) => `${wording[counter]} ${counted(item.counts[counter])}×`)
    .join(', ');
}

function outline(file, items) {
  const depths = new Map();
  // A macro that expands to a part of a decision, or a line that holds one.
  const listsTerms = items.every(isExpression);
  return items.map((item) => {
    const text = listsTerms ? item.kind === 'term' && file.textOf(item) :
                              describe(file, item);
    const isBranch = item.role === 'else' || item.role === 'handler';
    const depth = Math.max((depths.get(item.parent) || 0) - isBranch, 0);
    depths.set(item, depth + Boolean(text));
    if (!text)
      return false;
    const {started = 0, normal = 0} = item.counts;
    const facts = [
      ['decided ', countsOf(item.condition || item, item.condition &&
        item.condition.isNegated ? {false: 'true', true: 'false'} :
        {true: 'true', false: 'false'})],
      ['looped ', countsOf(item, LOOP_CLASSES)],
      ['ended ', normal !== started && countsOf(item, ENDINGS)],
    ].filter(([, counts]) => counts);
    const state = file.stateWithTerms(item);
    const row = element(
      'div.item', state ? mark(state) : element('span.mark'),
      element('span.count', counted(started)),
      element('div', codeOf(text),
              facts.map((fact) => element('small', fact))));
    row.style.setProperty('--depth', Math.min(depth, 12));
    return row;
  }).filter(Boolean);
}

// Items from the body of a macro have a text of their own, and lie on its use.
function macroUses(items) {
  const uses = new Map();
  for (const item of items.filter(({text}) => text)) {
    if (!uses.has(item.begin) || item.end < uses.get(item.begin).end)
      uses.set(item.begin, item);
  }
  const outermost = [];
  for (const use of [...uses.values()].sort((a, b) => a.begin - b.begin)) {
    if (!outermost.length || outermost[outermost.length - 1].end <= use.begin)
      outermost.push(use);
  }
  return outermost.map(({begin, end, owner}) => ({
    begin, end,
    items: owner.items.filter(
      (item) => item.begin >= begin && item.begin < end),
  }));
}

function gapRow({state, note, metrics}) {
  return element('div.gap', mark(state), element(
    'div', note, ' ', element('small', [...metrics].join(', '))));
}

function variantRows({line, state, written, presence, note}) {
  const verdict = note ||
    (state === 'covered' ? 'compiled' : 'no measured build compiles this');
  const condition = (text) =>
    (text ? codeOf(text) : element('span.muted', 'too long to print'));
  return [
    element('div.gap', mark(state), element(
      'div', verdict, ' ', element('small', `variant, from line ${line}`))),
    element('p', condition(written)),
    presence !== written && element(
      'p', element('small.muted', 'With includes and defines: '),
      presence === '0' || presence === '1' ?
        `${presence === '0' ? 'never' : 'always'}, unless the header that ` +
        'settles this is named with the option config-header' :
        condition(presence)),
  ].filter(Boolean);
}

// For each configuration, what it has done with the obligations of `items`.
function configRows(file, items, variant) {
  const all = items.flatMap((item) => file.obligationsOf(item)).filter(
    ({builds, state}) => builds && state !== 'excluded');
  if (!all.length && !(variant && variant.builds))
    return [];
  return file.configs.map((name, at) => {
    const own = all.filter(({builds}) => builds[at] !== '.');
    const missed = own.filter(({builds}) => builds[at] === '-');
    const isCompiled = all.length ? own.length > 0 : variant.builds[at] === '+';
    const state = !missed.length ? 'covered' :
      missed.length < own.length ? 'partial' : 'uncovered';
    const metrics = [...new Set(missed.map(({metric}) => metric))].join(', ');
    const verdict = !own.length ? 'compiled' :
      `covers ${own.length - missed.length} of ` +
      counted(own.length, 'obligation') +
      (state === 'partial' ? `; lacks ${metrics}` : '');
    return element(
      'div.gap', isCompiled ? mark(state) : element('span.mark'),
      element('div', name, ' ',
              element('small', isCompiled ? verdict : 'not compiled')));
  });
}

// Items that follow each other with the same tests share a row.
function testRows(file, items, list) {
  const named = items.filter((item) => item.tests && item.tests.length &&
                                       describe(file, item));
  return named.filter((item, at) => !at || item.tests !== named[at - 1].tests)
    .map((item) => element(
      'div.reached', codeOf(describe(file, item)), list(item.tests)));
}

// `list` draws a list of tests.
function inspect(file, line, list) {
  const variant = file.variantAt.get(line) || file.variantAround[line];
  const items = file.itemsAt.get(line) || [];
  const uses = macroUses(items);
  const expanded = new Set(uses.flatMap((use) => use.items));

  // A decision opens from each of its lines.
  const roots = new Set();
  const passed = new Set();
  for (let item of [...items, ...expanded].filter(isExpression)) {
    for (; item.role === 'operand' && !passed.has(item); item = item.parent)
      passed.add(item);
    if (item.decisions)
      roots.add(item);
  }
  const decisions = [...roots].flatMap((root) => root.decisions);
  const gaps = file.gapsAt(line);
  const isOpen = ({state}) => state === 'uncovered' || state === 'unmeasured';

  return [
    familySections(file.claimsAt.get(line), section),
    section(decisions.length > 1 ? 'Decisions' : 'Decision',
            decisions.map((decision) => decisionCard(file, decision, list))),
    decisions.length > 0 && element(
      'p.muted', element('b.effective', 'T'),
      ' decides the result; – is skipped.',
      decisions.some((d) => d.terms.length > 1 && d.missing.length) &&
        ' Terms that depend on each other can rule out a missing vector.'),
    uses.map(({begin, end, items: within}) => section(
      ['Expansion of ', element('code', file.text(begin, end, 48))],
      outline(file, within))),
    section('Counts', outline(file, items.filter((i) => !expanded.has(i)))),
    section('Tests', testRows(file, items, list)),
    section('Not covered', gaps.filter(isOpen).map(gapRow)),
    section('Set apart', gaps.filter((gap) => !isOpen(gap)).map(gapRow)),
    section('Presence condition', variant ? variantRows(variant) : []),
    section('Configurations', configRows(file, items, variant)),
  ];
}

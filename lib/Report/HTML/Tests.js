// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which tests did what, and what a file looks like to some of them.
// `report.chosen` is a set of indices into `report.tests`, empty for all.

/* global element, decode, counted */
/* exported testList, testChooser, narrowToTests, figuresOf */

const MAX_TESTS = 200;

// A list of tests has the first and the last of each run of indices.
function* testsIn(runs = []) {
  for (let at = 0; at < runs.length; at += 2) {
    for (let test = runs[at]; test <= runs[at + 1]; ++test)
      yield test;
  }
}

function testName(report, test) {
  const [name, outcome, isGenerated] = report.tests[test];
  const facts = [outcome !== 'passed' && outcome !== 'unknown' && outcome,
                 isGenerated && 'generated'].filter(Boolean);
  return [decode(name),
          facts.length > 0 && element('small', ` ${facts.join(', ')}`)];
}

function restOf({length}) {
  return length > MAX_TESTS ? `and ${counted(length - MAX_TESTS)} more` : '';
}

// `choose` is given the tests that the file is to show.
function testList(report, runs, choose) {
  const tests = [...testsIn(runs)];
  const list = element('details.tests', element(
    'summary', counted(tests.length, 'test')));
  const fill = () => list.append(
    ...tests.slice(0, MAX_TESTS).map((test) => element('div', element(
      'button.link', {type: 'button', title: 'Show only this test',
                      click: () => choose([test])}, testName(report, test)))),
    restOf(tests));
  list.open = tests.length <= 3;
  if (list.open)
    fill();
  else
    list.addEventListener('toggle', fill, {once: true});
  return tests.length > 0 && list;
}

function testChooser(report, choose) {
  const rows = element('div.chooser');
  const search = element('input', {
    'type': 'search', 'placeholder': 'Filter by name',
    'aria-label': 'Filter by name', 'input': () => draw(),
  });
  const matching = () => [...report.tests.keys()].filter((test) =>
    decode(report.tests[test][0]).toLowerCase().includes(
      search.value.toLowerCase()));
  const toggle = (test) => choose(report.chosen.has(test) ?
    [...report.chosen].filter((other) => other !== test) :
    [...report.chosen, test]);
  const draw = () => {
    const tests = matching();
    rows.replaceChildren(...tests.slice(0, MAX_TESTS).map((test) => element(
      'label', element('input', {'type': 'checkbox', 'data-test': test,
                                 'change': () => toggle(test)},
                       report.chosen.has(test) && {checked: ''}),
      ' ', testName(report, test))),
    restOf(tests));
  };
  const button = (name, label, tests) => element(
    `button.${name}`, {type: 'button', click: () => draw(choose(tests()))},
    label);
  draw();
  return [
    element('div.toolbar', search, button('matching', 'Choose these', matching),
            button('all', 'Show all', () => [])),
    rows,
  ];
}

// The first two vectors that show the term at `term` to be independent.
function findPair(vectors, term) {
  const values = vectors.map(([letters]) => letters.toUpperCase());
  const result = values.length && values[0].length - 1;
  const fits = (a, b) => a[result] !== b[result] && [...a.slice(0, -1)].every(
    (value, at) =>
      at === term || value === b[at] || value === '-' || b[at] === '-');
  for (const [first, a] of values.entries()) {
    const second = a[term] !== 'F' ? -1 :
      values.findIndex((b) => b[term] === 'T' && fits(a, b));
    if (second >= 0)
      return [first, second];
  }
  return null;
}

// Takes from a newly unpacked file all that the chosen tests did not do.
function narrowToTests(file, chosen) {
  const answers = new Map();
  const isChosen = (runs) => {
    if (!answers.has(runs))
      answers.set(runs, [...testsIn(runs)].some((test) => chosen.has(test)));
    return answers.get(runs);
  };
  const paired = new Set();
  for (const decision of file.items.flatMap((item) => item.decisions || [])) {
    decision.vectors = decision.vectors.filter(([, , own]) => isChosen(own));
    decision.pairs =
      decision.terms.map((_, term) => findPair(decision.vectors, term));
    decision.missing = [];
    for (const term of decision.terms.filter((_, at) => decision.pairs[at]))
      paired.add(term);
  }
  for (const item of file.items) {
    if (!isChosen(item.tests))
      item.counts = {};
    for (const obligation of item.obligations) {
      const isMet = obligation.metric === 'mcdc' ? paired.has(item) :
                                                   isChosen(obligation.tests);
      if (obligation.state !== 'covered' || isMet)
        continue;
      obligation.state = 'uncovered';
      if (item.counts.started || !item.parent || item.parent.counts.started)
        obligation.note = `only other tests meet '${obligation.wants}'`;
    }
  }
  for (const [line, items] of file.itemsAt) {
    if (!items.some(({counts}) => counts.started))
      file.counts.delete(line);
  }
}

// `figures`, with what is covered counted anew from `file`.
function figuresOf(file, metrics, figures) {
  const covered = new Map();
  for (const {metric, state} of file.items.flatMap((item) => item.obligations))
    covered.set(metric, (covered.get(metric) || 0) + (state === 'covered'));
  return figures.map((tally, at) => (covered.has(metrics[at]) ?
    [covered.get(metrics[at]), ...tally.slice(1)] : tally));
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the generated suites of families say of all products, measured or not.
// FamilyData.cpp writes the data.

/* global element, decode, counted, mark, addressOf, caveatList */
/* exported claimsByLine, familyBadges, familySections, familyList */

const MAX_LISTED = 200;
const VERDICT_SIGNS = {
  covered: 'covered', infeasible: 'infeasible', unknown: 'unmeasured',
};

// By line, a list of {family, goals, findings}.
function claimsByLine(data, families) {
  const lines = new Map();
  const claimsOf = (family, line) => {
    if (!lines.has(line))
      lines.set(line, []);
    const known = lines.get(line);
    if (!known.some((claims) => claims.family === family))
      known.push({family, goals: [], findings: []});
    return known[known.length - 1];
  };
  families.forEach((family, at) => {
    for (const goal of data.goals[at])
      claimsOf(family, goal.line).goals.push(goal);
    for (const finding of family.findings) {
      if (finding.path === data.path)
        claimsOf(family, finding.line).findings.push(finding);
    }
  });
  return lines;
}

function verdictMark(verdict) {
  const sign = mark(VERDICT_SIGNS[verdict]);
  sign.title = verdict;
  sign.setAttribute('aria-label', verdict);
  return sign;
}

function onProducts(condition) {
  return condition === '1' ? ' on all products' :
    [' on ', element('code', decode(condition))];
}

// The text of a goal has its code in backticks.
function withCode(text) {
  const parts = decode(text).split('`');
  return parts.length % 2 === 0 ? decode(text) :
    parts.map((part, at) => (at % 2 ? element('code', part) : part));
}

function someOf(entries, draw) {
  const rest = entries.length - MAX_LISTED;
  return [
    ...entries.slice(0, MAX_LISTED).map(
      (entry) => element('div', ...draw(entry))),
    rest > 0 && element('div.muted', `and ${counted(rest)} more`),
  ];
}

function familyBadges(claims = []) {
  const goals = claims.flatMap((each) => each.goals);
  const findings = claims.flatMap((each) => each.findings);
  const tallies = Object.keys(VERDICT_SIGNS).map((verdict) => {
    const {length} = goals.filter((goal) => goal.verdict === verdict);
    return length > 0 && [` ${length}`, verdictMark(verdict)];
  });
  return [
    goals.length > 0 && element('span.badge', 'family', ...tallies),
    findings.length > 0 &&
      element('span.badge.finding', counted(findings.length, 'finding')),
  ].filter(Boolean);
}

function evidenceOf({confirmed}, {products}) {
  if (!confirmed.length)
    return element('small', 'Derived; no build has confirmed it.');
  const flags = new Map(products);
  const names = confirmed.map((name, at) => [
    at > 0 && ', ',
    element('span', {title: decode(flags.get(name) || '')}, decode(name)),
  ]);
  return element('small', 'Confirmed by building ', names,
                 '; derived for any other product.');
}

function goalCard(goal, family) {
  const row = (verdict, ...details) => goal[verdict] !== '0' && element(
    'div.gap', verdictMark(verdict),
    element('div', verdict, onProducts(goal[verdict]), ...details));
  const tests = someOf(goal.by, ([test, on]) => [
    'by ', element('code', decode(test)), on !== goal.covered && onProducts(on),
  ]);
  // A reason says why it is unknown, or else what its proof assumes.
  const reason = (verdict) => goal.reason &&
    (goal.unknown !== '0') === (verdict === 'unknown') &&
    element('small', decode(goal.reason));
  return element(
    'div.goal',
    element('div', withCode(goal.text), ' ',
            element('small', decode(goal.metric))),
    row('covered', tests, evidenceOf(goal, family)),
    row('infeasible', reason('infeasible')), row('unknown', reason('unknown')));
}

function findingText({message, on, reproducer}) {
  return [decode(message), onProducts(on),
          reproducer && element('small', ` see ${decode(reproducer)}`)];
}

// `section` draws a title and a list of entries.
function familySections(claims = [], section) {
  return claims.map(({family, goals, findings}) => section(
    ['In the family ', element('small', decode(family.path))],
    [...findings.map((finding) => element(
      'div.gap', mark('uncovered'), element('div', findingText(finding)))),
    ...goals.map((goal) => goalCard(goal, family))]));
}

function valuesOf({values}) {
  const isRun = values.length > 3 && values.every(
    (value, at) => !at || Number(value) === Number(values[at - 1]) + 1);
  return isRun ? `${values[0]} to ${values[values.length - 1]}` :
    values.join(', ');
}

function familySummary(family) {
  const {features, count, covered, infeasible, unknown, findings} = family;
  const products = count > 1e15 ? `${count.toExponential(1)} products` :
    count !== undefined && counted(count, 'product');
  const size = [counted(features.length, 'feature'), products];
  return `: ${size.filter(Boolean).join(', ')}; ` +
    `${counted(covered + infeasible + unknown.length, 'goal')}: ` +
    `${counted(covered)} covered, ${counted(infeasible)} infeasible, ` +
    `${counted(unknown.length)} unknown; ` +
    counted(findings.length, 'finding');
}

function familyPanel(family, files) {
  const place = ({path, line}) => {
    const name = decode(path);
    const text = line ? `${name}:${line}` : name;
    return files.some((file) => file.path === name) ?
      element('a', {href: addressOf(name, line)}, text) : text;
  };
  const entry = (term, entries, draw) => entries.length > 0 &&
    [element('dt', term), element('dd', someOf(entries, draw))];
  return element(
    'details.family',
    element('summary', 'Family of ', element('code', decode(family.path)),
            familySummary(family)),
    element(
      'dl',
      entry('Features', family.features, (feature) => [
        element('code', decode(feature.macro)), ' ',
        element('small', valuesOf(feature)),
      ]),
      entry('Valid products', [family.valid], (valid) =>
        [valid === '1' ? 'all' : element('code', decode(valid))]),
      entry('Mode', family.mode === 'complete' ? [] : [family.mode],
            (mode) => [element('code', decode(mode))]),
      entry('Findings', family.findings,
            (finding) => [place(finding), ' ', findingText(finding)]),
      entry('Unknown goals', family.unknown, (goal) =>
        [place(goal), ' ', withCode(goal.text), ',', onProducts(goal.on)]),
      entry('Products that run all tests', family.products, ([name, flags]) =>
        [decode(name), ' ', element('code', decode(flags))])));
}

// For the front page.
function familyList({families, ignoredSuites, files}) {
  return [...caveatList(ignoredSuites),
          ...families.map((family) => familyPanel(family, files))];
}

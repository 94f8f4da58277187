// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What all views share. The scripts are joined into one, since browsers load no
// modules from file:// addresses. The user's text only ever enters the page as
// text nodes.

/* exported STATES, MEANINGS, element, decode, counted, compact, share, percent,
   mark, addressOf, meter, tiles, caveatList */

// Each state has a sign as well as a colour.
const STATES = {
  covered: {sign: '✓', label: 'covered'},
  partial: {sign: '◐', label: 'partly covered'},
  uncovered: {sign: '✗', label: 'not covered'},
  justified: {sign: '§', label: 'justified'},
  infeasible: {sign: '∅', label: 'infeasible'},
  excluded: {sign: '⊘', label: 'excluded'},
  constant: {sign: '=', label: 'constant'},
  unmeasured: {sign: '?', label: 'not measured'},
};

// What each metric asks for, for readers who do not know gbt.
const MEANINGS = {
  'function': 'Each function is called',
  'line': 'On each line where statements start, one of them does',
  'statement': 'Each statement starts',
  'block': 'Each body, arm, case and handler is entered',
  'branch': 'Each if and loop goes both ways, and each case and handler is ' +
            'chosen',
  'decision': 'As branch; also each ?:, && and || goes both ways',
  'condition': 'Each term of a decision is true, and false',
  'term': 'Masking MC/DC: each term decides by being true, and false',
  'mcdc': 'Unique-cause MC/DC: each term has an independence pair',
  'loop': 'Each loop runs its body zero times, once, and more often',
  'catch': 'Each exception handler is entered',
  'empty-else': 'Each else that is empty or not written is taken',
  'conditional': 'Each ?: goes both ways',
  'variant': 'Each #if arm that holds code is compiled by a measured build',
  'strict-block': 'Each block ends, and not by an exception or exit',
};

// element('a.file', {href}, 'name'). Children may be lists; false is left out.
function element(selector, ...contents) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  if (classes.length)
    node.className = classes.join(' ');
  for (const part of contents.flat(2)) {
    if (typeof part === 'string' || part instanceof Node) {
      node.append(part);
    } else if (part) {
      for (const [name, value] of Object.entries(part)) {
        if (typeof value === 'function')
          node.addEventListener(name, value);
        else
          node.setAttribute(name, value);
      }
    }
  }
  return node;
}

const UTF8 = new TextDecoder('utf-8', {fatal: true, ignoreBOM: true});
// eslint-disable-next-line no-control-regex
const INVISIBLE = /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

// The data holds bytes, one in each character, so that offsets into a source
// are those of the compiler. What is not UTF-8 is taken for Latin-1.
function decode(bytes) {
  let text = bytes;
  if (/[\x80-\xff]/.test(bytes)) {
    try {
      text = UTF8.decode(Uint8Array.from(bytes, (c) => c.charCodeAt(0)));
    } catch (notUTF8) {
      text = bytes;
    }
  }
  return text.replace(INVISIBLE, '\ufffd');
}

const EXACT = new Intl.NumberFormat('en');
const COMPACT = new Intl.NumberFormat('en', {notation: 'compact'});

function counted(count, noun) {
  const number = EXACT.format(count);
  return noun ? `${number} ${noun}${count === 1 ? '' : 's'}` : number;
}

function compact(count) {
  return (count < 100000 ? EXACT : COMPACT).format(count);
}

// A tally is [covered, total, constant, justified, excluded, infeasible],
// without the zeros at its end.
function share([covered = 0, total = 0]) {
  return total ? covered / total : null;
}

// As in the other reports, only all is 100.0%, and only none is 0.0%.
function percent([covered = 0, total = 0]) {
  if (!total)
    return '–';
  let tenths = Math.floor((Math.floor(covered * 2000 / total) + 1) / 2);
  if (covered > 0 && covered < total)
    tenths = Math.min(Math.max(tenths, 1), 999);
  return `${(tenths / 10).toFixed(1)}%`;
}

function mark(state) {
  const {sign, label} = STATES[state];
  return element(
    `span.mark.${state}`, {role: 'img', 'aria-label': label, title: label},
    sign);
}

function addressOf(path, line) {
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  return `#${encoded}${line ? `:${line}` : ''}`;
}

function meter([covered = 0, total = 0, , justified = 0, , infeasible = 0]) {
  const bar = element(total ? 'span.meter' : 'span.meter.empty');
  bar.style.setProperty('--covered', `${100 * covered / (total || 1)}%`);
  bar.style.setProperty(
    '--settled', `${100 * (covered + justified + infeasible) / (total || 1)}%`);
  return bar;
}

// A button for each metric that has something to count.
function tiles(metrics, figures, choose) {
  const buttons = metrics.map((metric, index) => {
    const tally = figures[index];
    const [covered = 0, total = 0, ...apart] = tally;
    const states = ['constant', 'justified', 'excluded', 'infeasible'];
    const others = states.map((state, at) =>
      apart[at] > 0 && element('small', `${counted(apart[at])} ${state}`));
    return tally.some(Boolean) && element(
      'button.tile',
      {type: 'button', 'data-metric': metric, title: MEANINGS[metric],
       click: () => choose(metric)},
      element('span.metric', metric), element('b', percent(tally)),
      meter(tally),
      element('small', `${compact(covered)}/${compact(total)}`), others);
  });
  return element('div.tiles', buttons);
}

function foldedNotes(title, caveats) {
  const entries = caveats.map(({path, line, message}) => element(
    'li', element('code', decode(path) + (line ? `:${line}` : '')), ' ',
    decode(message)));
  return element(
    'details.caveats', caveats.length <= 3 && {open: ''},
    element('summary', `${title}: ${counted(caveats.length, 'note')}`),
    element('ul', entries));
}

function caveatList(caveats) {
  return [...new Set(caveats.map(({heading}) => heading))].map((title) =>
    foldedNotes(title, caveats.filter(({heading}) => heading === title)));
}

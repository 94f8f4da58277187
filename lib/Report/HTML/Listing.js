// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The source text. It is cut into chunks of known height, which are plain text
// until they come near the window. So the browser can search all of a large
// file, and lays out only what is seen.

/* global STATES, element, decode, compact, mark, familyBadges */
/* exported Listing */

const CHUNK_LINES = 100;

const KEYWORDS = new Set(`alignas alignof asm auto bool break case catch char
  class co_await co_return co_yield concept const const_cast consteval constexpr
  constinit continue decltype default delete do double dynamic_cast else enum
  explicit extern false final float for friend goto if inline int long mutable
  namespace new noexcept nullptr operator override private protected public
  register reinterpret_cast requires restrict return short signed sizeof static
  static_assert static_cast struct switch template this thread_local throw true
  try typedef typeid typename union unsigned using virtual void volatile
  while`.split(/\s+/));

// Comments and literals, which hide other tokens and can span lines. Numbers
// are here for the sake of 1'000.
const OPAQUE = new RegExp([
  /\/\*[^]*?(?:\*\/|$)/, /\/\/(?:[^\r\n]*\\(?:\r\n?|\n))*[^\r\n]*/,
  /R"([^\s()\\]{0,16})\([^]*?\)\1"/,
  /"[^"\\\r\n]*(?:\\(?:\r\n|[^])[^"\\\r\n]*)*"/, /'(?:[^'\\\r\n]|\\.){1,10}'/,
  /\b\d[\w.']*/,
].map((pattern) => pattern.source).join('|'), 'g');

const SYNTAX = ['', 'keyword', 'directive', 'comment', 'literal'];
const PAINTS = ['', 'term', ...Object.keys(STATES)];

function findOpaque(source) {
  return Array.from(source.matchAll(OPAQUE), ({0: text, index}) => ({
    begin: index, end: index + text.length,
    syntax: text[0] === '/' ? 'comment' : 'literal',
  }));
}

// For each byte from `begin` to `end`, the value of the last span that has it.
function paint(spans, begin, end, valueOf) {
  const values = new Uint8Array(end - begin);
  for (const span of spans) {
    if (span.end > begin && span.begin < end) {
      values.fill(valueOf(span), Math.max(span.begin - begin, 0),
                  span.end - begin);
    }
  }
  return values;
}

// The expression that a note quotes is marked in the line already.
function shortened(note) {
  return note.replace(/^'(.{16}).{4,}(' [\w ()]+)$/u, "'$1…$2");
}

// The short notes behind a line that ran. The inspector has the whole story.
function badges(file, line) {
  const items = file.itemsAt.get(line) || [];
  const result = [];
  const badge = (...contents) => result.push(element('span.badge', contents));
  const open = (metric) => items.flatMap((item) => item.obligations).filter(
    (o) => o.metric === metric && !['constant', 'excluded'].includes(o.state));

  result.push(...familyBadges(file.claimsAt.get(line)));
  const variant = file.variantAt.get(line);
  if (variant) {
    const names = file.configs.filter((_, at) => variant.builds[at] === '+');
    const where = names.length ? ` in ${names.join(', ')}` : '';
    badge(variant.state === 'uncovered' ? 'never compiled' :
      variant.note || `compiled${where}`);
    const {written} = variant;
    result.push(element('span.note', {title: written}, written));
  }
  if (items.some((item) => item.counts.started)) {
    if (items.some((item) => item.text))
      badge('macro');
    const pairs = open('mcdc');
    if (pairs.length > 1) {
      const met = pairs.filter(({state}) => state === 'covered');
      badge(`MC/DC ${met.length}/${pairs.length}`);
    }
    const classes = open('loop').slice(0, 6).map(({wants, state}) =>
      [` ${{zero: '0', one: '1', many: '2+'}[wants]}`, mark(state)]);
    if (classes.length)
      badge('runs', ...classes);
    const abrupt = items.reduce(
      (most, {kind, counts}) =>
        Math.max(most, kind === 'block' ? 0 : counts.abrupt || 0), 0);
    if (abrupt)
      badge(`↯ ${compact(abrupt)} abrupt`);
  }
  const [gap] = file.gapsAt(line);
  const state = file.states.get(line);
  if (gap && state !== 'covered' &&
      (state !== 'uncovered' || gap.metrics.has('function')))
    result.push(element('span.note', {title: gap.note}, shortened(gap.note)));
  return result;
}

class Listing {
  // `choose` is given the number of a line that is clicked.
  constructor(file, caveats, choose) {
    this.file = file;
    this.caveats = new Map(caveats.map((caveat) => [caveat.line, caveat]));
    this.opaque = findOpaque(file.source);
    this.drawn = new Set();
    this.chunks = [];
    this.columns = 0;
    for (let first = 1; first <= file.numLines; first += CHUNK_LINES) {
      const last = Math.min(first + CHUNK_LINES - 1, file.numLines);
      const node = element('div.chunk', {'data-index': this.chunks.length});
      node.style.setProperty('--lines', last - first + 1);
      this.chunks.push({first, last, node});
      this.undraw(this.chunks[this.chunks.length - 1]);
    }
    const lines = element('div.lines', this.chunks.map(({node}) => node));
    lines.style.setProperty('--digits', String(file.numLines).length);
    this.node = element('div.listing', lines, {
      tabindex: 0, role: 'region', 'aria-label': 'Source',
      click: ({target}) => {
        const row = target.closest('.line');
        if (row && getSelection().isCollapsed)
          choose(Number(row.dataset.line));
      },
    });
    this.observer = new IntersectionObserver((entries) => {
      for (const {target, isIntersecting} of entries) {
        if (isIntersecting)
          this.draw(this.chunks[target.dataset.index]);
      }
    }, {root: this.node, rootMargin: '1000px 0px'});
    this.redraw();
  }

  undraw({first, last, node}) {
    const {source, starts} = this.file;
    node.replaceChildren(element('pre', decode(
      source.slice(starts[first - 1], starts[last]).replace(/\r\n?/g, '\n'))));
  }

  redraw() {
    this.drawn.clear();
    this.observer.disconnect();
    this.chunks.forEach(({node}) => this.observer.observe(node));
  }

  draw(chunk) {
    if (this.drawn.has(chunk))
      return;
    this.drawn.add(chunk);
    const {source, starts, spans} = this.file;
    const [begin, end] = [starts[chunk.first - 1], starts[chunk.last]];
    const text = source.slice(begin, end);
    const syntax =
      paint(this.opaque, begin, end, (span) => SYNTAX.indexOf(span.syntax));
    for (const {0: word, index} of text.matchAll(/^[ \t]*#[ \t]*\w+|\w+/gm)) {
      const kind = word.includes('#') ? 'directive' :
        KEYWORDS.has(word) && 'keyword';
      if (kind && !syntax[index])
        syntax.fill(SYNTAX.indexOf(kind), index, index + word.length);
    }
    const states = paint(spans, begin, end, ({state, isTerm}) => PAINTS.indexOf(
      state === 'covered' ? (isTerm ? 'term' : '') : state));
    const comment = SYNTAX.indexOf('comment');
    syntax.forEach((kind, at) => {
      if (kind === comment)
        states[at] = 0;
    });

    const rows = [];
    for (let line = chunk.first; line <= chunk.last; ++line) {
      const from = starts[line - 1] - begin;
      const whole = text.slice(from, starts[line] - begin);
      const to = from + whole.search(/[\r\n]|$/);
      const indented = from + whole.search(/[^ \t]|$/);
      this.widen(to - from + 7 * (whole.split('\t').length - 1));
      states.fill(0, from, indented);
      rows.push(this.row(line, this.code(text, from, to, syntax, states)));
    }
    chunk.node.replaceChildren(...rows);
  }

  // A chunk clips what overflows it, so the widest line sets the width of all.
  widen(columns) {
    if (columns <= this.columns)
      return;
    this.columns = columns;
    this.node.firstChild.style.minWidth = `${columns + 20}ch`;
  }

  code(text, from, to, syntax, states) {
    const code = element('code');
    for (let at = from, next = from; at < to; at = next) {
      while (next < to && syntax[next] === syntax[at] &&
             states[next] === states[at])
        ++next;
      const piece = decode(text.slice(at, next));
      const classes = [SYNTAX[syntax[at]], PAINTS[states[at]]].filter(Boolean);
      code.append(
        classes.length ? element(`span.${classes.join('.')}`, piece) : piece);
    }
    return code;
  }

  row(line, code) {
    const caveat = this.caveats.get(line);
    const state = this.file.states.get(line) ||
                  (caveat && caveat.isOmission && 'unmeasured');
    const count = this.file.countAt(line);
    const variant = this.file.variantAround[line];
    const arm = !variant ? '' :
      variant.state === 'uncovered' ? '.in-arm.skipped' : '.in-arm';
    return element(
      `div.line.${state || 'plain'}${arm}`, {'data-line': line},
      line === this.selected && {'aria-current': 'true'},
      element('span.number', String(line)),
      element('span.count', count !== undefined && compact(count)),
      state ? mark(state) : element('span.mark'), code,
      element('span.notes', badges(this.file, line),
              caveat && element('span.note', ' ', decode(caveat.message))));
  }

  // Line 0 is none.
  select(line, isCentred) {
    const before = this.node.querySelector('[aria-current]');
    if (before)
      before.removeAttribute('aria-current');
    this.selected = line;
    if (!line)
      return;
    const chunk = this.chunks[Math.floor((line - 1) / CHUNK_LINES)];
    this.draw(chunk);
    const row = chunk.node.children[line - chunk.first];
    row.setAttribute('aria-current', 'true');

    const height = this.node.firstChild.offsetHeight / this.file.numLines;
    const top = (line - 1) * height;
    const {scrollTop, clientHeight} = this.node;
    if (top >= scrollTop && top + height <= scrollTop + clientHeight)
      return;
    const nearest = top < scrollTop ? top : top + height - clientHeight;
    this.node.scrollTop = isCentred ? top - clientHeight / 3 : nearest;
  }
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The page of one file: its figures, its listing, and beside that either its
// functions, the inspector of the selected line, or the tests to choose from.

/* global STATES, element, decode, counted, percent, mark, meter, addressOf,
   tiles, caveatList, CoveredFile, Listing, inspect, testList, testChooser,
   figuresOf */
/* exported FileView */

class FileView {
  constructor(report, entry, data) {
    this.report = report;
    this.entry = entry;
    this.data = data;
    this.file = new CoveredFile(data, report);
    this.lines = [...new Set(
      [...this.file.itemsAt.keys(), ...this.file.variantAt.keys(),
       ...this.file.claimsAt.keys()],
    )].sort((a, b) => a - b);
    this.line = 0;

    const caveats = report.caveats.filter((c) => decode(c.path) === entry.path);
    this.listing = new Listing(this.file, caveats, (line) => this.go(line));
    this.tiles = this.drawTiles();
    this.status = element('span.muted', {role: 'status'});
    this.side = element('aside', {'aria-label': 'Details', tabindex: 0});
    const button = (label, key) => element(
      'button', {type: 'button', click: () => this.press(key)}, label, ' ',
      element('kbd', key));
    this.node = element(
      'div.file-view', this.tiles,
      caveatList(caveats.filter((c) => !c.line || c.isFlag)),
      element('div.toolbar', button('Next gap', 'n'), button('Previous', 'p'),
              report.namedTests > 0 && button('Tests', 't'),
              this.status, element('span.legend', Object.keys(STATES).map(
                (state) => element('span', mark(state), STATES[state].label)))),
      element('div.panes', this.listing.node, this.side));
    this.showMetric(null);
  }

  drawTiles() {
    const {metrics, chosen} = this.report;
    const {figures} = this.entry;
    return tiles(
      metrics, chosen.size ? figuresOf(this.file, metrics, figures) : figures,
      (metric) => this.showMetric(metric === this.file.metric ? null : metric));
  }

  chooseTests(tests) {
    const {metric} = this.file;
    this.report.chosen = new Set(tests);
    this.file = this.listing.file = new CoveredFile(this.data, this.report);
    this.tiles.replaceChildren(...this.drawTiles().children);
    this.showMetric(metric);
  }

  showChooser() {
    this.isChoosing = true;
    this.side.replaceChildren(element(
      'div', element('h2', 'Tests', element('small', 'to colour the source by'),
                     this.closeButton()),
      testChooser(this.report, (tests) => this.chooseTests(tests))));
  }

  closeButton() {
    return element(
      'button', {type: 'button', click: () => this.press('Escape')}, 'Close ',
      element('kbd', 'Esc'));
  }

  showMetric(metric) {
    this.file.select(metric);
    this.gaps = this.file.gapLines();
    for (const tile of this.tiles.children)
      tile.setAttribute('aria-pressed', tile.dataset.metric === metric);
    this.status.textContent = `${counted(this.gaps.length, 'gap')} ` +
      (metric ? `under ${metric} alone` : 'under all metrics');
    const {chosen, tests} = this.report;
    if (chosen.size) {
      this.status.append(`, for ${chosen.size} of ` +
        `${counted(tests.length, 'test')}; counts are those of all`);
    }
    this.listing.redraw();
    if (!this.isChoosing)
      this.drawSide();
  }

  functionList() {
    const metric = this.file.metric || 'statement';
    const column = this.report.metrics.indexOf(metric);
    return [
      element('h2', 'Functions', element(
        'small', metric, this.report.chosen.size > 0 && ', of all tests')),
      this.entry.functions.map(({name, line, figures}) => element(
        'a.function', {href: addressOf(this.entry.path, line)},
        element('code', name), meter(figures[column]),
        element('span', percent(figures[column])))),
    ];
  }

  drawSide() {
    const list = (tests) =>
      testList(this.report, tests, (chosen) => this.chooseTests(chosen));
    this.isChoosing = false;
    const [first] = this.file.itemsAt.get(this.line) || [];
    const isKnown = first || this.file.variantAround[this.line] ||
                    this.file.claimsAt.has(this.line);
    this.side.replaceChildren(element('div', isKnown ? [
      element('h2', `Line ${this.line}`,
              element('small', first && first.owner.name), this.closeButton()),
      inspect(this.file, this.line, list).flat(),
    ] : this.functionList()));
    this.side.scrollTop = 0;
  }

  // Line 0 is none.
  select(line, isCentred = true) {
    this.line = Math.min(line, this.file.numLines);
    this.listing.select(this.line, isCentred);
    this.drawSide();
    this.listing.node.focus({preventScroll: true});
  }

  // Selects a line without adding to the browser's history.
  go(line, isCentred) {
    history.replaceState(null, '', addressOf(this.entry.path, line));
    this.select(line, isCentred);
  }

  // Returns whether the key meant something.
  press(key) {
    const after = (lines) => lines.find((line) => line > this.line);
    const before = (lines) => lines.filter((line) => line < this.line).pop();
    const isStepping =
      this.line && document.activeElement === this.listing.node;
    if (key === 't' && this.report.namedTests) {
      this.showChooser();
      return true;
    }
    let line;
    if (key === 'n')
      line = after(this.gaps) || this.gaps[0];
    else if (key === 'p')
      line = before(this.gaps) || this.gaps[this.gaps.length - 1];
    else if (key === 'j' || (key === 'ArrowDown' && isStepping))
      line = after(this.lines);
    else if (key === 'k' || (key === 'ArrowUp' && isStepping))
      line = before(this.lines);
    else if (key === 'Escape')
      line = 0;
    if (line !== undefined)
      this.go(line, key === 'n' || key === 'p');
    return line !== undefined;
  }
}

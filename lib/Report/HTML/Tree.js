// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The front page: the totals, and a tree of folders, files and functions. Only
// the rows that are open exist in the page.

/* global MEANINGS, element, decode, counted, share, percent, mark, addressOf,
   meter, tiles, caveatList, familyList */
/* exported TreeView */

const ROWS_AT_ONCE = 300;
const NAMES = new Intl.Collator('en', {numeric: true});

function addFigures(sums, figures) {
  figures.forEach((tally, metric) => {
    for (let at = 0; at < tally.length; ++at)
      sums[metric][at] += tally[at];
  });
}

function buildTree(report) {
  const newFolder = (name, path) => ({
    kind: 'folder', name, path, children: [], unmeasured: 0,
    figures: report.metrics.map(() => [0, 0, 0, 0, 0]),
  });
  const root = newFolder('', '');
  const folders = new Map();
  const bareFiles = report.bareFiles.map(({path, hasCode}) => ({
    path: decode(path), isBare: true, hasCode, functions: [],
    figures: report.metrics.map(() => []),
  }));
  for (const file of [...report.files, ...bareFiles]) {
    const names = file.path.split('/');
    const name = names.pop();
    let parent = root;
    for (const part of names) {
      const path = `${parent.path}${part}/`;
      if (!folders.has(path)) {
        folders.set(path, newFolder(`${part}/`, path));
        parent.children.push(folders.get(path));
      }
      parent = folders.get(path);
      addFigures(parent.figures, file.figures);
      parent.unmeasured += file.hasCode ? 1 : 0;
    }
    const children = file.functions.map(
      (f) => ({...f, kind: 'function', path: file.path, children: []}));
    parent.children.push({...file, kind: 'file', name, children});
  }
  // A folder that holds just another shares a row with it.
  for (const folder of [...folders.values()].reverse()) {
    const [only, second] = folder.children;
    if (!second && only.kind === 'folder')
      Object.assign(folder, only, {name: folder.name + only.name});
  }
  return root;
}

// Opens folders, the outer ones first, while the tree stays short.
function openTop(root) {
  let rows = root.children.length;
  const waiting = [...root.children];
  for (const node of waiting) {
    if (node.kind === 'folder' && (rows === 1 ||
                                   rows + node.children.length <= 40)) {
      node.isOpen = true;
      rows += node.children.length;
      node.children.forEach((child) => waiting.push(child));
    }
  }
}

class TreeView {
  constructor(report) {
    this.report = report;
    this.root = buildTree(report);
    openTop(this.root);
    this.columns = [...report.metrics.keys()].filter(
      (index) => report.figures[index].some(Boolean));
    // The column is the index of a metric, or -1 for the name.
    this.order = {column: -1, sign: 1};
    this.limit = ROWS_AT_ONCE;

    this.search = element('input', {
      type: 'search',
      placeholder: 'Search files and functions  ( / )',
      'aria-label': 'Search files and functions',
      input: () => this.restart(),
      keydown: ({key}) => {
        const first = this.search.value && this.body.querySelector('a');
        if (key === 'Enter' && first)
          first.click();
      },
    });
    this.status = element('span.muted', {role: 'status'});
    this.headings = [-1, ...this.columns].map((column) => element(
      'th', {scope: 'col', 'data-column': column},
      column >= 0 && {title: MEANINGS[report.metrics[column]]},
      element('button', {type: 'button', click: () => this.sortBy(column)},
              report.metrics[column] || 'name')));
    this.body = element('tbody');
    this.more = element('button.more', {type: 'button', click: () => {
      this.limit += ROWS_AT_ONCE;
      this.draw();
    }}, 'Show more');
    this.node = element(
      'div.overview',
      tiles(report.metrics, report.figures,
            (metric) => this.sortBy(report.metrics.indexOf(metric))),
      caveatList(report.caveats), familyList(report),
      element('div.toolbar', this.search, this.status),
      element('table.tree', element('thead', element('tr', this.headings)),
              this.body),
      this.more, this.footer());
    this.draw();
  }

  footer() {
    const {version, namedTests, configs, isHitOnly} = this.report;
    const facts = [
      `gbt ${version}`,
      namedTests > 0 && counted(namedTests, 'named test'),
      configs.length > 0 && `configurations: ${configs.map(decode).join(', ')}`,
      isHitOnly && 'with mode=hit, counts are lower bounds',
    ];
    return element('footer', facts.filter(Boolean).join(' · '));
  }

  sortBy(column) {
    const sign = column === this.order.column ? -this.order.sign : 1;
    this.order = {column, sign};
    this.restart();
  }

  restart() {
    this.limit = ROWS_AT_ONCE;
    this.draw();
  }

  sorted(nodes) {
    const {column, sign} = this.order;
    const byName = (a, b) => (b.kind === 'folder') - (a.kind === 'folder') ||
                             sign * NAMES.compare(a.name, b.name);
    // What has nothing to count goes last; of equal shares, the larger first.
    const byShare = ({figures: {[column]: a}}, {figures: {[column]: b}}) =>
      (share(a) === null) - (share(b) === null) ||
      sign * (share(a) - share(b)) || (b[1] || 0) - (a[1] || 0);
    return [...nodes].sort(column < 0 ? byName : byShare);
  }

  openRows(parent = this.root, depth = 0, rows = []) {
    for (const node of this.sorted(parent.children)) {
      rows.push({node, depth});
      if (node.isOpen)
        this.openRows(node, depth + 1, rows);
    }
    return rows;
  }

  matchingRows(words) {
    const found = [];
    const visit = (node) => {
      const text = (node.kind === 'file' ? node.path : node.name).toLowerCase();
      if (node.kind !== 'folder' && words.every((word) => text.includes(word)))
        found.push(node);
      node.children.forEach(visit);
    };
    visit(this.root);
    return this.sorted(found).map((node) => ({node, isMatch: true}));
  }

  draw(focused) {
    const words = this.search.value.toLowerCase().match(/\S+/g);
    const rows = words ? this.matchingRows(words) : this.openRows();
    this.status.textContent = words ?
      counted(rows.length, 'result') :
      counted(this.report.files.length, 'measured file');
    for (const heading of this.headings) {
      const direction = this.order.sign > 0 ? 'ascending' : 'descending';
      const isChosen = Number(heading.dataset.column) === this.order.column;
      heading.setAttribute('aria-sort', isChosen ? direction : 'none');
    }
    this.body.replaceChildren(
      ...rows.slice(0, this.limit).map((row) => this.row(row)));
    this.more.hidden = rows.length <= this.limit;
    const at = rows.findIndex((row) => row.node === focused);
    if (at >= 0)
      this.body.rows[at].querySelector('button').focus();
  }

  label({node, depth = 0, isMatch}) {
    const isFolder = node.kind === 'folder';
    const toggle = !isMatch && node.children.length > 0 && element(
      'button.toggle', {
        type: 'button',
        'aria-expanded': Boolean(node.isOpen),
        'aria-label': isFolder ? node.name : `Functions of ${node.name}`,
        click: () => {
          node.isOpen = !node.isOpen;
          this.draw(node);
        },
      }, isFolder && node.name);
    const name = isMatch && node.kind === 'file' ? node.path : node.name;
    const cell = element(
      'th', {scope: 'row'}, toggle || element('span.toggle'),
      !isFolder && (node.isBare ?
        name : element('a', {href: addressOf(node.path, node.line)}, name)),
      node.unmeasured > 0 && element(
        'small', ` ${counted(node.unmeasured, 'file')} not measured`),
      isMatch && node.line && element('small', ` ${node.path}:${node.line}`));
    cell.style.setProperty('--depth', depth);
    return cell;
  }

  row(row) {
    const {kind, figures, isBare, hasCode} = row.node;
    const cells = isBare ?
      element('td.absent', {colspan: this.columns.length}, hasCode ?
        [mark('unmeasured'), element('b', 'not measured')] : 'no code') :
      this.columns.map((column) => {
        const [covered = 0, total = 0, , justified = 0, , infeasible = 0] =
          figures[column];
        const title = `${counted(covered)} of ${counted(total)}` +
                      (justified ? `, ${counted(justified)} justified` : '') +
                      (infeasible ? `, ${counted(infeasible)} infeasible` : '');
        return element(total ? 'td' : 'td.muted', {title},
                       percent(figures[column]), meter(figures[column]));
      });
    return element(`tr.${kind}`, this.label(row), cells);
  }

  // Returns whether the key meant something.
  press(key) {
    if (key === '/') {
      this.search.focus();
      return true;
    }
    const step = {ArrowDown: 1, ArrowUp: -1}[key];
    const rows = [...this.body.rows].filter(
      (row) => row.querySelector('a, button'));
    const at = rows.indexOf(document.activeElement.closest('tr'));
    const next = (at >= 0 || document.activeElement === this.search) &&
                 rows[at + step];
    if (next)
      (next.querySelector('a') || next.querySelector('button')).focus();
    return Boolean(next);
  }
}

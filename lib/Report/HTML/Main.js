// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads the data, and shows the view that the address names: #PATH:LINE.

/* global element, decode, TreeView, FileView */

const FOLDER = new URL('.', document.currentScript.src);

// A page from file:// may not fetch, but it may run scripts. Each data file
// calls receive().
function load(name) {
  return new Promise((resolve, reject) => {
    const script = element('script', {
      src: new URL(`${name}.js`, FOLDER),
      error: () => reject(new Error(
        `Cannot load ${script.src}. If the report was written anew, reload.`)),
    });
    script.resolve = resolve;
    document.head.append(script);
  });
}

window.receive = (data) => {
  document.currentScript.resolve(data);
  document.currentScript.remove();
};

function showMessage(text) {
  document.getElementById('view').replaceChildren(element('p.message', text));
}

// A browser may deny storage to a local file, or in a sandbox.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch (denied) {
    return null;
  }
}

function setUpTheme() {
  const {dataset} = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const systemTheme = () => (system.matches ? 'dark' : 'light');
  const follow = () => {
    dataset.theme =
      withStorage((storage) => storage.getItem('gbt-theme')) || systemTheme();
  };
  follow();
  system.addEventListener('change', follow);
  document.getElementById('theme').addEventListener('click', () => {
    dataset.theme = dataset.theme === 'dark' ? 'light' : 'dark';
    withStorage((storage) => (dataset.theme === systemTheme() ?
      storage.removeItem('gbt-theme') :
      storage.setItem('gbt-theme', dataset.theme)));
  });
}

class Page {
  constructor(report) {
    report.title = decode(report.title);
    report.files = report.files.map((file, index) => ({
      ...file, index, path: decode(file.path),
      functions: file.functions.map(
        ([name, line, figures]) => ({name: decode(name), line, figures})),
    }));
    report.chosen = new Set();
    this.report = report;
    this.tree = new TreeView(report);
  }

  show(view) {
    const {title} = this.report;
    const path = view.entry && view.entry.path;
    document.title = `${path || title} – coverage`;
    document.getElementById('title').replaceChildren(
      path ? element('a', {href: '#'}, title) : title,
      element('span.muted', path ? ' / ' : ' coverage'), path || '');
    if (this.view === this.tree)
      this.treeScroll = this.tree.node.scrollTop;
    this.view = view;
    document.getElementById('view').replaceChildren(view.node);
    this.tree.node.scrollTop = this.treeScroll;
  }

  async route() {
    const address = location.hash;
    const [encoded, line] = address.slice(1).split(':');
    if (!encoded)
      return this.show(this.tree);
    const path = decodeURIComponent(encoded);
    const entry = this.report.files.find((file) => file.path === path);
    if (!entry) {
      this.show({node: element('p.message', 'This report has no such file.'),
                 entry: {path}, press: () => false});
      return;
    }
    if (!this.view || this.view.entry !== entry) {
      const data = await load(entry.index);
      if (decode(data.path) !== path)
        throw new Error('The report was written anew. Reload this page.');
      if (location.hash !== address)
        return;
      this.show(new FileView(this.report, entry, data));
    }
    this.view.select(Math.max(parseInt(line, 10) || 0, 0));
  }

  press(event) {
    const isTyping = event.target.matches('input') && event.key !== 'ArrowDown';
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (!this.view || isTyping || isModified)
      return;
    if (event.key === 'u')
      location.hash = '';
    else if (this.view.press(event.key))
      event.preventDefault();
  }
}

setUpTheme();
showMessage('Loading…');
load('index').then((report) => {
  const page = new Page(report);
  const route = () => page.route().catch((error) => {
    page.view = null;
    showMessage(error.message);
  });
  addEventListener('hashchange', route);
  document.addEventListener('keydown', (event) => page.press(event));
  return route();
}).catch((error) => showMessage(error.message));

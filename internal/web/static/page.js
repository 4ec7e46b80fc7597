// Every page works without scripts. This one keeps a page current, or says that
// it is not. A page is only ever drawn by the server, and copied in here.
'use strict';

const root = document.documentElement;
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

const pollEvery = 1500, pollHiddenEvery = 20_000, longestWait = 12_000; // in milliseconds

// Copying a fresh page in

// An update leaves alone a field that the reader has changed.
const typedIn = new WeakSet();
addEventListener('input', ({target}) => typedIn.add(target));

// morph makes an element like a fresh one and keeps its nodes, so that the
// focus, a selection and half-typed text survive. If it is given a list to hold
// changes in, nothing comes, goes or moves inside a data-steady element.
function morph(old, fresh, held) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const valueChanged = old.getAttribute('value') !== fresh.getAttribute('value');
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === 'open') continue; // the reader's to decide
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== fresh.getAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
  }
  if (old.matches('input') && valueChanged && !old.matches(':active') && !(held && typedIn.has(old))) {
    old.value = fresh.value;
    typedIn.delete(old);
  }

  if (held && old.hasAttribute('data-steady') && old.children.length > 0) morphSteady(old, fresh, held);
  else morphChildren(old, fresh, held);
  if (old.matches('select') && !held) old.selectedIndex = Math.max(0, [...old.options].findIndex(option => option.defaultSelected));
}

// Not node.id, which in a form gives its field of that name.
const idOf = node => node.getAttribute?.('id') ?? '';

function morphChildren(old, fresh, held) {
  const spare = Map.groupBy(old.childNodes, node => node.nodeName + '#' + idOf(node));
  const children = [...fresh.childNodes].map(next => {
    const kept = spare.get(next.nodeName + '#' + idOf(next))?.shift();
    if (kept) morph(kept, next, held);
    return kept ?? next;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  children.forEach((node, i) => old.childNodes[i] === node || old.insertBefore(node, old.childNodes[i] ?? null));
}

function morphSteady(old, fresh, held) {
  const next = new Map([...fresh.children].map(child => [idOf(child), child]));
  if ([...old.children].map(idOf).join() !== [...next.keys()].join()) held.push(fresh);
  for (const child of old.children) {
    if (next.has(idOf(child))) morph(child, next.get(idOf(child)), held);
    else child.classList.add('gone');
  }
}

// show copies a fresh page in. An update moves nothing under the reader: what
// would add or reorder rows waits behind a button.
function show(fresh, isUpdate) {
  const focused = document.activeElement, rows = $$('[data-row]'), place = rows.indexOf(focused.closest('[data-row]'));
  const pointed = $$('[data-row]:hover').at(-1), top = pointed?.getBoundingClientRect().top;
  const unseen = $$('[data-new]', fresh).filter(row => !document.getElementById(row.id));
  const held = isUpdate ? [] : null;

  document.title = fresh.title;
  root.dataset.revision = fresh.documentElement.dataset.revision;
  morph($('#page'), $('#page', fresh), held);
  offer(held?.length > 0 && describe(unseen.filter(row => held.some(list => list.contains(row)))));

  if (isUpdate && pointed?.isConnected) scrollBy(0, pointed.getBoundingClientRect().top - top);
  if (document.activeElement === document.body && focused !== document.body) {
    const again = node => node.isConnected ? node : document.getElementById(idOf(node));
    const nearest = place < 0 ? [] : [...rows.slice(place), ...rows.slice(0, place).reverse()];
    (again(focused) ?? nearest.map(again).find(Boolean)?.querySelector('[data-stop]') ?? $('#main')).focus({preventScroll: true});
  }
  dispatchEvent(new Event('shown'));
}

// describe words the button. A row's data-new is what one and several of its kind are called.
function describe(rows) {
  if (rows.length === 0) return 'Show the changes';
  return `Show ${rows.length} new ${rows[0].dataset.new.split(' ').at(rows.length === 1 ? 0 : -1)}`;
}

function offer(text) {
  $('#waiting').hidden = !text;
  $('#waiting').textContent = text || '';
}

// Loading

let heard = new Date(), loading = new AbortController(), asked = 0;

// request returns the page that the daemon answers with, or null for none. It
// throws if the daemon does not answer in time.
async function request(address, options = {}) {
  const signal = AbortSignal.any([AbortSignal.timeout(longestWait), options.signal ?? []].flat());
  const response = await fetch(address, {...options, signal, headers: {Accept: 'text/html', ...options.headers}});
  if (response.status === 204) return null;
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  if (!$('#page', page)) throw new Error('a proxy has answered');
  return Object.assign(page, {address: new URL(response.url), status: response.status});
}

// load shows this address afresh. An update gives way to a load that the reader asked for.
async function load(isUpdate = false) {
  if (isUpdate && asked > 0) return;
  loading.abort();
  const {signal} = loading = new AbortController();
  if (!isUpdate) asked++;
  try {
    const fresh = await request(location.href, {signal, headers: isUpdate ? {'Trackerd-Revision': root.dataset.revision} : {}});
    if (fresh?.status >= 500) throw new Error('the daemon cannot answer');
    setHeard(true);
    if (fresh) arrive(fresh, isUpdate);
  } catch {
    if (!signal.aborted) setHeard(false);
  } finally {
    if (!isUpdate) asked--;
  }
}

function arrive(fresh, isUpdate) {
  if (fresh.address.pathname === location.pathname) {
    history.replaceState(null, '', fresh.address + location.hash);
    if (!isUpdate || !document.hidden) return show(fresh, isUpdate);
    return countAlerts(fresh);
  }
  if (isUpdate && $('main.topic', fresh)) return offer('Show the story that this has joined');
  location.replace(fresh.address); // signed out, or merged
}

function setHeard(answers) {
  if (answers) heard = new Date();
  root.classList.toggle('offline', !answers);
  $('#offline').hidden = answers;
  $('#offline time').textContent = heard.toLocaleTimeString([], {hour: '2-digit', minute: '2-digit', hourCycle: 'h23'});
}

// countAlerts tells in a hidden tab's title how many alerts have come since it was hidden.
function countAlerts(fresh) {
  const alerts = $$('[data-event]', fresh), firstKnown = alerts.findIndex(alert => document.getElementById(alert.id));
  const count = firstKnown < 0 ? alerts.length : firstKnown;
  document.title = count ? `(${count}) ${fresh.title}` : fresh.title;
}

// go changes the view without leaving the page, so the focus and the scroll stay.
function go(address, how = 'pushState') {
  history[how](null, '', address);
  return load();
}

// A page with no revision answered a form, and cannot be asked for again.
let timer = 0;
async function poll() {
  clearTimeout(timer);
  if (!root.dataset.revision) return;
  await load(true);
  clearTimeout(timer);
  timer = setTimeout(poll, document.hidden ? pollHiddenEvery : pollEvery);
}

let shownAt = location.search;
addEventListener('shown', () => { shownAt = location.search; });
addEventListener('popstate', () => location.search === shownAt || load());
document.addEventListener('visibilitychange', () => {
  document.title = document.title.replace(/^\(\d+\) /, '');
  if (!document.hidden) poll();
});
timer = setTimeout(poll, pollEvery);

// Every page works without this script. It adds the reader's time zone and
// theme, live updates, the time slider and the keyboard.
'use strict';

const root = document.documentElement;
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

// The server draws in the zone and theme that these cookies name.
function remember(name, value) {
  document.cookie = `trackerd_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

// Loading

const loading = {asked: new AbortController(), update: new AbortController()};

// load returns a fresh copy of this page, or null if a later load replaced it.
// An update never replaces a load that the reader asked for.
async function load(cause = 'asked') {
  loading.update.abort();
  loading[cause].abort();
  loading[cause] = new AbortController();
  try {
    const response = await fetch(location.href, {signal: loading[cause].signal, headers: {Accept: 'text/html'}});
    if (!response.ok) return null;
    const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
    fresh.redirected = response.redirected; // signed out, or the topic has merged
    return fresh;
  } catch {
    return null; // the connection's state is shown by the event stream
  }
}

// show replaces the page's parts with fresh ones, and keeps the keyboard's place.
function show(fresh) {
  if (!fresh) return;
  const otherShape = $$('[data-part]', fresh).length !== $$('[data-part]').length; // as after an empty page
  if (fresh.redirected || otherShape) return location.reload();
  const focus = document.activeElement.id, place = $$('.story').indexOf(document.activeElement.closest('.story'));
  for (const part of $$('[data-part]')) part.replaceWith(fresh.getElementById(part.id));
  (document.getElementById(focus) ?? $$('.story [data-stop]')[place])?.focus({preventScroll: true});
  offer(false);
  document.title = fresh.title;
  syncSlider(fresh);
  markUnseen();
}

// patch brings numbers up to date, and moves nothing. Whatever would add or
// reorder rows waits behind a button.
function patch(fresh) {
  if (!fresh) return;
  if (fresh.redirected) return $('.topic', fresh) ? offer('Show the story that this has joined') : show(fresh);
  if ($('.topic')) {
    const added = $('.topic', fresh).dataset.articles - $('.topic').dataset.articles;
    return offer(added > 0 && `Show ${added} new ${added === 1 ? 'article' : 'articles'}`);
  }
  const rows = $$('.story'), freshRows = $$('.story', fresh);
  if (rows.length === 0 && (freshRows.length > 0 || !$('#found'))) return show(fresh);
  const ids = rows.map(row => row.id);
  const added = freshRows.filter(row => !ids.includes(row.id)).length;
  const moved = freshRows.length !== ids.length || freshRows.some((row, i) => row.id !== ids[i]);
  const swap = (old, next) => next && !old.contains(document.activeElement) && old.replaceWith(next);
  for (const row of rows) {
    const next = fresh.getElementById(row.id);
    if (next) for (const cell of ['.marks', '.figures']) swap($(cell, row), $(cell, next));
  }
  for (const part of $$('[data-part="steady"]')) {
    if (!part.matches(':hover')) swap(part, fresh.getElementById(part.id));
  }
  offer(moved && (added ? `Show ${added} new ${added === 1 ? 'story' : 'stories'}` : 'Show the new order'));
  syncSlider(fresh);
}

function offer(text) {
  $('#waiting').hidden = !text;
  $('#waiting').textContent = text || '';
}

// countAlerts tells in a hidden tab's title how many alerts have come since it was hidden.
function countAlerts(fresh) {
  if (!fresh || !document.hidden) return;
  const known = $$('[data-event]').map(alert => alert.dataset.event);
  const added = $$('[data-event]', fresh).findIndex(alert => known.includes(alert.dataset.event));
  const count = added < 0 ? $$('[data-event]', fresh).length : added;
  document.title = count ? `(${count}) ${fresh.title}` : fresh.title;
}

// Live updates

let source = null, timer = 0;

function setStatus(state) {
  if (!$('#status')) return;
  $('#status').dataset.state = state;
  $('#status').textContent = state === 'live' ? 'Live' : 'Reconnecting';
}

// A browser allows six connections to a host, so a hidden tab gives up its own.
function listen() {
  source?.close();
  if (!$('#stories, .topic') || document.hidden || new URLSearchParams(location.search).get('at')) return;
  const update = () => {
    timer ||= setTimeout(async () => { timer = 0; patch(await load('update')); }, 400);
  };
  source = new EventSource('/api/v1/events/stream?type=window.closed');
  source.addEventListener('message', update);
  source.addEventListener('open', () => { setStatus('live'); update(); });
  source.addEventListener('error', () => {
    setStatus('lost');
    // After an HTTP error, as from a proxy, the browser does not try again.
    if (source.readyState === EventSource.CLOSED) setTimeout(() => load('update').then(patch).then(listen), 5000);
  });
}

// Since I last looked

let looked = localStorage.getItem('looked');

function markUnseen() {
  const link = $('#since');
  if (!link || !looked) return;
  const unseen = $$('.story').filter(row => $('.figures', row).dataset.grew > looked);
  for (const row of unseen) row.classList.add('unseen');
  if (link.ariaCurrent) return;
  const url = new URL(link.href);
  url.searchParams.set('since', looked);
  link.href = url;
  link.hidden = unseen.length === 0;
}

// Changing the sort or opening a story is not looking away: the mark moves on
// only when the reader has been gone for a minute.
function arrive() {
  const left = JSON.parse(localStorage.getItem('left'));
  const away = left !== null && Date.now() - left.when > 60_000;
  if (away) localStorage.setItem('looked', looked = left.end);
  markUnseen();
  return away;
}

function leave() {
  const left = JSON.parse(localStorage.getItem('left'));
  const end = $('#stories')?.dataset.live ?? left?.end;
  if (end) localStorage.setItem('left', JSON.stringify({end, when: Date.now()}));
}

// The time slider

function syncSlider(fresh) {
  const slider = $('#slider'), next = $('#slider', fresh);
  if (!slider || !next || slider.matches(':active')) return;
  for (const name of ['min', 'max', 'step', 'value', 'ariaValueText']) slider[name] = next[name];
}

async function travel(slider) {
  const url = new URL(location);
  url.searchParams.set('at', new Date(slider.value * 1000).toISOString().replace('.000', ''));
  if (slider.value === slider.max) url.searchParams.delete('at');
  history.replaceState(null, '', url);
  show(await load());
  listen();
}

// Pointer and keyboard

function toggleTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  remember('theme', root.dataset.theme = dark ? 'light' : 'dark');
}

function step(by) {
  const stops = $$('[data-stop]').filter(stop => stop.checkVisibility());
  const here = stops.findLastIndex(stop => (stop.closest('li') ?? stop).contains(document.activeElement));
  const next = here < 0 ? stops.find(stop => stop.getBoundingClientRect().top > 0) : stops[here + by];
  next?.focus();
}

const press = name => $(`[data-key="${name}"]`, document.activeElement.closest('.story') ?? $('.topic') ?? document.head)?.click();

const keys = {
  j: () => step(1),
  k: () => step(-1),
  p: () => press('pin'),
  m: () => press('mute'),
  u: async () => show(await load()),
  t: toggleTheme,
  '[': () => $('#earlier')?.click(),
  ']': () => $('#later')?.click(),
  '/': () => $('#search')?.select(),
  '?': () => $('#help').togglePopover(),
};

addEventListener('keydown', event => {
  // On a layout without Latin letters, a key goes by its place.
  const key = event.key > '~' ? event.code.replace('Key', '').toLowerCase() : event.key;
  if (event.target.matches('input:not([type=range]), select')) {
    if (key === 'Escape') event.target.blur();
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey && Object.hasOwn(keys, key)) {
    event.preventDefault();
    keys[key]();
  }
});

addEventListener('click', async ({target}) => {
  if (target.closest('#theme')) toggleTheme();
  if (target.closest('#waiting')) {
    show(await load());
    scrollTo({top: 0});
  }
});

addEventListener('change', ({target}) => {
  if (target.matches('select')) target.form.requestSubmit();
});

// A date is changed one field at a time, so it counts only once it is left.
addEventListener('focusout', ({target}) => {
  if (target.matches('#when [name=at]') && target.value !== target.defaultValue) target.form.requestSubmit();
});

addEventListener('input', ({target}) => {
  if (target.id !== 'slider') return;
  clearTimeout(target.timer);
  target.timer = setTimeout(travel, 40, target);
});

// Pinning or muting a row keeps the reader's place on the page.
addEventListener('submit', async event => {
  if (!event.target.closest('.story')) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  const response = await fetch(event.target.action, {method: 'POST', body, redirect: 'manual'}).catch(() => null);
  if (response?.type === 'opaqueredirect') show(await load());
  else setStatus('lost');
});

// A row and its band in the stream graph light up together.
function highlight({target}) {
  const topic = target.closest?.('[data-topic]')?.dataset.topic;
  for (const element of $$('[data-topic]')) element.classList.toggle('lit', element.dataset.topic === topic);
}
addEventListener('pointerover', highlight);
addEventListener('focusin', highlight);

document.addEventListener('visibilitychange', async () => {
  document.title = document.title.replace(/^\(\d+\) /, '');
  if (document.hidden) leave();
  else if (arrive() && $('#stories') && scrollY === 0) show(await load()); // nothing is being read yet
  listen();
});

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (!document.cookie.split('; ').includes(`trackerd_zone=${zone}`)) {
  remember('zone', zone);
  if (root.dataset.offset !== String(-60 * new Date().getTimezoneOffset())) load().then(show);
}
// No event tells of a source that fails, or of a desk that has stopped, and a hidden tab hears none.
async function poll() {
  const live = $('#stories')?.dataset.live;
  if (document.hidden) {
    if (live) countAlerts(await load('update'));
  } else if (getSelection().isCollapsed) {
    if (live) patch(await load('update'));
    else if ($('.health')) show(await load());
  }
}
setInterval(poll, 30_000);
arrive();
listen();

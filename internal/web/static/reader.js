// The reader's own things: zone and theme, the last look, time travel and keys.
'use strict';

// The server draws in the zone and theme that these cookies name.
function remember(name, value) {
  document.cookie = `trackerd_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

function toggleTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = dark ? 'light' : 'dark';
  remember('theme', root.dataset.theme);
}

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
remember('zone', zone);
if (root.dataset.zone !== zone && root.dataset.revision) load();

// Since I last looked

let looked = localStorage.getItem('looked');

function markUnseen() {
  const link = $('#since');
  if (!link || !looked) return;
  const unseen = $$('[data-grew]').filter(row => row.dataset.grew > looked);
  for (const row of unseen) row.classList.add('unseen');
  if (link.ariaCurrent) return;
  const url = new URL(link.href);
  url.searchParams.set('since', looked);
  link.href = url;
  link.hidden = unseen.length === 0;
}

// Changing the sort or opening a story is not looking away: the mark moves on
// only when the reader has been gone for a minute.
function comeBack() {
  const left = JSON.parse(localStorage.getItem('left'));
  const wasAway = left !== null && Date.now() - left.when > 60_000;
  if (wasAway) {
    looked = left.end;
    localStorage.setItem('looked', looked);
  }
  markUnseen();
  return wasAway;
}

function leave() {
  const end = $('#stories')?.dataset.live ?? JSON.parse(localStorage.getItem('left'))?.end;
  if (end) localStorage.setItem('left', JSON.stringify({end, when: Date.now()}));
}

document.addEventListener('visibilitychange', () => {
  if (document.hidden) leave();
  else if (comeBack() && $('#stories') && scrollY === 0) load(); // nothing is being read yet
});
addEventListener('shown', markUnseen);
comeBack();

// Time travel

function travel(seconds) {
  const slider = $('#slider'), url = new URL(location);
  url.searchParams.set('at', new Date(Math.max(seconds, slider.min) * 1000).toISOString().replace('.000', ''));
  if (seconds >= slider.max) url.searchParams.delete('at');
  go(url, 'replaceState');
}

// A step starts from the address, which is ahead of the page while it loads.
function stepTime(steps) {
  const slider = $('#slider');
  if (!slider) return;
  const asked = Date.parse(new URLSearchParams(location.search).get('at')) / 1000;
  travel(Math.min(asked || Infinity, slider.max) + steps * slider.dataset.stride);
}

addEventListener('input', ({target}) => {
  if (target.id === 'slider') travel(Number(target.value));
});

// A date is changed one field at a time, so it counts only once it is left.
addEventListener('focusout', ({target}) => {
  if (target.id === 'date' && typedIn.has(target) && target.value !== target.defaultValue) target.form.requestSubmit();
});

// Pointer and keyboard

document.addEventListener('click', event => {
  if (event.target.closest('#theme')) toggleTheme();
  const arrow = event.target.closest('[data-steps]');
  if (arrow && !event.defaultPrevented) {
    event.preventDefault();
    stepTime(Number(arrow.dataset.steps));
  }
});

function stepRow(by) {
  const stops = $$('[data-stop]').filter(stop => stop.checkVisibility());
  const here = stops.findLastIndex(stop => (stop.closest('li') ?? stop).contains(document.activeElement));
  const next = here < 0 ? stops.find(stop => stop.getBoundingClientRect().top > 0) : stops[here + by];
  next?.focus();
}

// press clicks a button of the focused row, or else of the page's own story or thread.
function press(name) {
  const within = $('.actions') ?? document.activeElement.closest('[data-row]');
  within?.querySelector(`[data-key="${name}"]`)?.click();
}

const moves = {j: () => stepRow(1), k: () => stepRow(-1), '[': () => stepTime(-1), ']': () => stepTime(1)};
const keys = {
  ...moves,
  p: () => press('pin'),
  m: () => press('mute'),
  z: () => $('#notice:not([hidden]) #undo')?.click(),
  u: () => load(),
  t: toggleTheme,
  '/': () => $('#search')?.select(),
  '?': () => $('#help').togglePopover(),
};

addEventListener('keydown', event => {
  // On a layout without Latin letters, a key goes by its place.
  const key = event.key > '~' ? event.code.replace('Key', '').toLowerCase() : event.key;
  if (event.target.matches('input:not([type=range]), select, textarea')) {
    if (key === 'Escape') event.target.blur();
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey && Object.hasOwn(keys, key)) {
    event.preventDefault();
    if (!event.repeat || Object.hasOwn(moves, key)) keys[key]();
  }
});

// A row and its band in the stream graph light up together.
function highlight({target}) {
  const topic = target.closest?.('[data-topic]')?.dataset.topic;
  for (const element of $$('[data-topic]')) element.classList.toggle('lit', element.dataset.topic === topic);
}
addEventListener('pointerover', highlight);
addEventListener('focusin', highlight);

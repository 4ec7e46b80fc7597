// Forms and links that act on a page without leaving it.
'use strict';

// tell shows a receipt, or some words, until the next one or until it is closed.
function tell(content, failed = false) {
  $('#notice > div').replaceChildren(...content);
  $('#notice').classList.toggle('failed', failed);
  $('#notice').hidden = false;
}

function tellReceipt(receipt) {
  tell([...receipt.childNodes], receipt.matches('.failed'));
}

async function post(form, action, body) {
  let page;
  try {
    page = await request(action, {method: 'POST', body});
  } catch {
    setHeard(false);
    return tell(['trackerd did not answer, so this may not have been done.'], true);
  }
  const receipt = $('#receipt', page);
  if (!receipt) return location.assign(page.address); // signed out
  if (receipt.dataset.next) {
    sessionStorage.setItem('receipt', receipt.outerHTML);
    return location.assign(receipt.dataset.next);
  }
  const wasInNotice = $('#notice').contains(document.activeElement);
  tellReceipt(receipt);
  if (receipt.matches('.failed')) return;
  form.closest('[popover]')?.hidePopover();
  form.reset();
  await load();
  if (wasInNotice) $('#main').focus({preventScroll: true});
}

let posting = Promise.resolve(); // actions land in the order in which they were taken
const pending = new Set();

// A form with data-page is left to the browser, since it leads to another page.
addEventListener('submit', event => {
  const form = event.target, fields = new FormData(form, event.submitter);
  const attribute = name => event.submitter?.getAttribute('form' + name) ?? form.getAttribute(name);
  if (attribute('method') === 'post' && !form.matches('[data-page]') && !event.submitter?.matches('[data-page]')) {
    event.preventDefault();
    const body = attribute('enctype') === 'multipart/form-data' ? fields : new URLSearchParams(fields);
    const action = attribute('action');
    const same = action + '?' + new URLSearchParams(fields);
    if (pending.has(same)) return; // pressed again before the page showed the first
    pending.add(same);
    posting = posting.then(() => post(form, action, body)).finally(() => pending.delete(same));
  } else if (form.closest('[data-stay]')) {
    event.preventDefault();
    go(attribute('action') + '?' + new URLSearchParams([...fields].filter(([, value]) => value !== '')));
  }
});

// After an action another row may slide under the pointer, so the second click
// of a double click must land on nothing.
let acted = null;
addEventListener('click', event => {
  if (event.detail === 0) return; // from the keyboard
  const sameSpot = acted && Math.hypot(event.clientX - acted.clientX, event.clientY - acted.clientY) < 10;
  if (sameSpot && (event.detail > 1 || event.timeStamp - acted.timeStamp < 500)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    acted = event.target.closest('form[method=post] button') ? event : null;
  }
}, {capture: true});

addEventListener('click', async event => {
  const link = event.target.closest('a[href]');
  const plain = !event.defaultPrevented && !event.ctrlKey && !event.metaKey && !event.shiftKey;
  if (link?.closest('[data-stay]') && link.pathname === location.pathname && plain) {
    event.preventDefault();
    const rows = $$('[data-row]');
    await go(link.pathname + link.search);
    if (link.matches('.more')) $('[data-stop]', $$('[data-row]').find(row => !rows.includes(row)) ?? link)?.focus({preventScroll: true});
  } else if (event.target.closest('#waiting')) {
    await load();
    scrollTo({top: 0});
  } else if (event.target.closest('#notice > button')) {
    $('#notice').hidden = true;
  }
});

addEventListener('change', ({target}) => {
  if (target.matches('.filters select')) target.form.requestSubmit();
});

if (sessionStorage.getItem('receipt')) {
  tellReceipt($('#receipt', new DOMParser().parseFromString(sessionStorage.getItem('receipt'), 'text/html')));
  sessionStorage.removeItem('receipt');
}

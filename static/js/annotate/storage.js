// Browser storage as JSON. It can be blocked or full, so each call says whether it worked.

function store(area) {
  const attempt = (action, otherwise) => {
    try {
      return action(window[area]);
    } catch {
      return otherwise;
    }
  };
  return {
    get: (key) => attempt((storage) => JSON.parse(storage.getItem(key)), null),
    set: (key, value) => attempt((storage) => (storage.setItem(key, JSON.stringify(value)), true), false),
    remove: (key) => attempt((storage) => storage.removeItem(key)),
    keys: (prefix) => attempt((storage) => Object.keys(storage).filter((key) => key.startsWith(prefix)), []),
  };
}

export const device = store("localStorage");
export const tab = store("sessionStorage");

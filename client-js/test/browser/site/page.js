// Runs the scenario that the URL names, in the place that it names, and keeps the report.
const query = new URLSearchParams(location.search);
const scenario = query.get('scenario');

function inWorker(url, options) {
  const worker = new Worker(url, options);
  worker.postMessage(scenario);
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve(`The worker failed: ${message}`);
  });
}

const places = {
  page: () => self.report(self.twinexp, scenario),
  worker: () => inWorker('/worker.js'),
  'module worker': () => inWorker('/module.js', { type: 'module' }),
};

const violations = [];
document.addEventListener('securitypolicyviolation', ({ blockedURI, sourceFile }) => {
  if (/twinexp/.test(sourceFile)) violations.push(blockedURI);
});
self.outcome = places[query.get('place')]().then((report) => ({ report, violations }));

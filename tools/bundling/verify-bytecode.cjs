// Preloaded into a run of the launcher, this fails it if V8 had no cache or refused it.
const process = require('node:process');

process.on('exit', () => {
	const {script} = require(process.argv[1]);
	if (script.cachedDataRejected !== false) {
		process.exitCode = 1;
	}
});

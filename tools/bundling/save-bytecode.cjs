// Preloaded into a run of the launcher, this saves all that has been compiled by the end of it.
const {writeFileSync} = require('node:fs');
const process = require('node:process');
const v8 = require('node:v8');

// A cache is read before the launcher sets its flag, so it must be written without it.
v8.setFlagsFromString = () => undefined;

process.on('exit', () => {
	const {script, builtCache} = require(process.argv[1]);
	writeFileSync(builtCache, script.createCachedData());
});

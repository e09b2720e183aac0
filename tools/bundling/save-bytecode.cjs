// Preloaded into a run of the launcher, this saves all that has been compiled by the end of it.
const {writeFileSync} = require('node:fs');
const process = require('node:process');

process.on('exit', () => {
	const {script, cacheFile} = require(process.argv[1]);
	writeFileSync(cacheFile, script.createCachedData());
});

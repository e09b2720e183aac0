#!/usr/bin/env node
// Starts the program from cached bytecode, which halves the time of a small run. A cache serves one
// release of Node: the build leaves one for its own, and user-cache.cjs makes those for others.
const {existsSync, readFileSync} = require('node:fs');
const path = require('node:path');
const {arch, argv, platform, version} = require('node:process');
const {pathToFileURL} = require('node:url');
const {Script} = require('node:vm');

const filename = path.join(__dirname, 'program.js');
const node = `node-${version}-${platform}-${arch}`;
// `run` has a cache of its own, which is half the size without the screen.
const builtCache = path.join(__dirname, `${argv[2] === 'run' ? 'run' : 'all'}-${node}.cache`);
const userCache = existsSync(builtCache)
	? undefined
	: require('./user-cache.cjs').userCacheFor(argv[2], node);

// The program is all ASCII, and as latin1 it is neither decoded nor copied into the heap.
const script = new Script(readFileSync(filename, 'latin1'), {
	filename,
	cachedData: userCache ? userCache.bytecode : readFileSync(builtCache),
});
script.runInThisContext()(require, name => import(name), {url: pathToFileURL(filename).href});

// On a terminal the program may start itself again, on a thread that draws the screen. That thread
// runs this file too, and is then the one to do what follows.
const mayHandOver =
	!['run', 'check', 'fix', 'record'].includes(argv[2]) &&
	require('node:tty').isatty(1) &&
	require('node:worker_threads').isMainThread;

if (mayHandOver) {
	// Both branches below would spoil the cache for that thread.
} else if (userCache && !(userCache.isFull && script.cachedDataRejected === false)) {
	userCache.saveAtExit(script);
} else {
	// With less inlining the optimiser is done before a short run is. V8 refuses a cache that was
	// made under other flags, so this comes after one is read, and never before one is written.
	require('node:v8').setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
}

module.exports = {script, builtCache};

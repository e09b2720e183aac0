#!/usr/bin/env node
// Starts the program from cached bytecode, which halves the time of a small run. A cache serves one
// release of Node: the build leaves one for its own, and user-cache.cjs makes those for others.
const {existsSync, readFileSync} = require('node:fs');
const path = require('node:path');
const {arch, argv, env, platform, version} = require('node:process');
const {pathToFileURL} = require('node:url');
const {Script} = require('node:vm');

const printingCommands = new Set(['run', 'check', 'fix', 'record', 'lessons', 'handout', 'help']);
const printingFlag = /^(-h|--help|--version|--json|--list-\w+|--syntax-check)$/;

/** A wrong guess costs only time: the screen works on either thread, and so does printing. */
const mayOpenScreen = () =>
	!printingCommands.has(argv[2]) &&
	!argv.some(word => word === '-' || printingFlag.test(word)) &&
	env.TERM !== 'dumb' &&
	[0, 1].every(stream => require('node:tty').isatty(stream));

// With less inlining the optimiser is done before a short run is.
const flagsForAll = '--max-inlined-bytecode-size-cumulative=100';
// The screen may stay open for hours, and V8 would let its garbage grow to three times its data.
const flagsForScreen = `${flagsForAll} --heap-growing-percent=30`;

function startProgram(flags) {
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

	if (userCache && !(userCache.isFull && script.cachedDataRejected === false)) {
		userCache.saveAtExit(script);
	} else {
		// V8 refuses a cache that was made under other flags, so this comes after one is read, and
		// never before one is written.
		require('node:v8').setFlagsFromString(flags);
	}

	return {script, builtCache};
}

// The screen gets a thread of its own, which runs this file again.
const isForScreen = mayOpenScreen();
if (isForScreen && require('node:worker_threads').isMainThread) {
	// eslint-disable-next-line import-x/no-unassigned-import -- It is a program, and exports nothing.
	require('./supervise.js');
} else {
	module.exports = startProgram(isForScreen ? flagsForScreen : flagsForAll);
}

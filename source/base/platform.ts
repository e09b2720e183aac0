/**
 * All that the layers from base/ up to ui/ need of Node. A browser build swaps this file for its
 * own. Files, the home folder and the environment are not here: they come in a `Machine`.
 */
import type * as Crypto from 'node:crypto';
import {createRequire} from 'node:module';
import {getHeapStatistics} from 'node:v8';
import type * as Vm from 'node:vm';

export {default as path} from 'node:path';
export {isDeepStrictEqual, stripVTControlCharacters} from 'node:util';

/** Few playbooks need `crypto` or `vm`, and importing them would slow every start. */
const loadLazily = (name: string): unknown => createRequire(import.meta.url)(name);

/** The hash of some data, in hexadecimal. `algorithm` is named as OpenSSL names it. */
export const hexDigest = (algorithm: string, data: string | Uint8Array): string =>
	(loadLazily('node:crypto') as typeof Crypto).createHash(algorithm).update(data).digest('hex');

/** How full the heap is, from 0 to 1. */
export function heapShareInUse(): number {
	const {used_heap_size: used, heap_size_limit: size} = getHeapStatistics();
	return used / size;
}

let stopwatch: {script: Vm.Script; context: Vm.Context} | undefined;

/**
 * The result of some work, or nothing if it had to be stopped for taking too long. Only the timeout
 * of a script can stop a runaway regular expression. The script is one call, never the user's text.
 */
export function withTimeLimit<Result>(
	milliseconds: number,
	work: () => Result,
): {result: Result} | undefined {
	const vm = loadLazily('node:vm') as typeof Vm;
	stopwatch ??= {script: new vm.Script('work()'), context: vm.createContext()};
	const {script, context} = stopwatch;
	context.work = work;
	try {
		return {result: script.runInContext(context, {timeout: milliseconds}) as Result};
	} catch (error) {
		if ((error as {code?: string}).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
			return undefined;
		}

		throw error;
	} finally {
		context.work = undefined;
	}
}

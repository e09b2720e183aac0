import {InputError} from './input-error.js';
import {heapShareInUse} from './platform.js';

/** Uncollected garbage never fills this much of the heap, and V8 may abort from 0.8 on. */
const fullShare = 0.7;
const workBetweenLooks = 100_000;

let work = 0;

/** Not an InputError: those are caught to show the run so far, and there is no room for that. */
class MemoryError extends Error {}

/**
 * Stops the run before the heap is full, since inputs that are each within their limit can still
 * multiply. Call it as work is done, with about one unit for each item handled.
 */
export function watchMemory(units: number): void {
	work += units;
	if (work >= workBetweenLooks) {
		work = 0;
		if (heapShareInUse() > fullShare) {
			throw new MemoryError('This run needs more memory than Node allows it.');
		}
	}
}

/**
 * What to tell the user, if the error means that the heap, the stack or a string had no room left.
 */
export function explainExhaustion(error: unknown): InputError | undefined {
	if (error instanceof MemoryError) {
		return new InputError(error.message, {
			hint:
				'Run on fewer hosts with --limit, ' +
				'or allow more with NODE_OPTIONS=--max-old-space-size=MEGABYTES.',
		});
	}

	if (error instanceof Error && /out of memory|allocation failed/i.test(error.message)) {
		return new InputError('There is not enough memory.', {
			hint: 'Pictures and the screen use WebAssembly, which cannot start under "ulimit -v".',
		});
	}

	return error instanceof RangeError && /call stack|string length/.test(error.message)
		? new InputError('The input is too large, or nested too deeply, to simulate.', {
				hint: 'Does a file, a role or a variable hold itself?',
			})
		: undefined;
}

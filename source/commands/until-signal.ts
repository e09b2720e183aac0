import process from 'node:process';
import {signalCodes} from '../terminal/device.js';

/** Lets work clear up after itself when the process is told to stop. Gives the signal's exit code if that happened. */
export async function untilSignal<Result>(
	work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | number> {
	const controller = new AbortController();
	const abort = (name: keyof typeof signalCodes) => {
		controller.abort(signalCodes[name]);
	};

	for (const name of Object.keys(signalCodes)) {
		process.on(name, abort);
	}

	try {
		return await work(controller.signal);
	} catch (error) {
		if (error !== controller.signal.reason) {
			throw error;
		}

		return error as number;
	} finally {
		for (const name of Object.keys(signalCodes)) {
			process.off(name, abort);
		}
	}
}

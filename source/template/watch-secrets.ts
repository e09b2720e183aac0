import type {Datum} from './datum.js';
import {outermostScope} from './render-state.js';

/** Is told what templates read and make, so that it knows a secret again in any form. */
export type SecretWatcher = {
	noteVariable(name: string, value: unknown): void;
	noteMember(key: string, value: unknown): void;
	/** What a filter, a method or a slice made of its subject. */
	noteResult(subject: unknown, result: unknown): void;
};

export function watchedVariable(name: string, value: Datum): Datum {
	outermostScope()?.secrets?.noteVariable(name, value);
	return value;
}

export function watchedMember(key: Datum, value: Datum): Datum {
	if (typeof key === 'string') {
		outermostScope()?.secrets?.noteMember(key, value);
	}

	return value;
}

export function watchedResult(subject: Datum, result: Datum): Datum {
	if (result !== subject && typeof result !== 'boolean') {
		outermostScope()?.secrets?.noteResult(subject, result);
	}

	return result;
}

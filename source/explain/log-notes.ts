import {printable} from '../base/printable.js';
import type {Divergence, LogOrigin} from '../timeline/step-source.js';

function describeDivergence({line, what, why, isMinor}: Divergence, name: string): string {
	const place = `The log and the playbook part at ${printable(name)}:${line}`;
	return `${place}${isMinor ? ', in a detail' : ', so only the log is shown'}. ${what} ${why}`;
}

/** What to know about a log before trusting what is shown of it, the weightiest first. */
export const logNotes = ({name, divergence, notes}: LogOrigin): string[] => [
	...(divergence ? [describeDivergence(divergence, name)] : []),
	...notes,
];

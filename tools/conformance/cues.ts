import {parseAnswer} from '../../source/setup/answer-flags.js';
import {parseFault} from '../../source/setup/fault-flags.js';
import {InputError} from '../../source/base/input-error.js';
import type {Answer, Fault} from '../../source/engine/index.js';

const faultKinds = ['fail', 'unreachable', 'reachable', 'meta'] as const;
const answerFlags = ['fact', 'result'] as const;
/** They change rollscope's clock or what it calls a pair, and no task's result. */
const idleFlags = new Set(['--slow', '--drain', '--return', '--not-pair']);
const unrecordableFlags = new Set([
	'--interrupt',
	'--kill',
	'--set',
	'--hosts',
	'--assume',
	'--facts',
]);

/**
 * Splits the arguments of `rollscope run` into what the callback acts out and what ansible-playbook
 * takes.
 */
export function splitCues(args: readonly string[]): {
	faults: Fault[];
	answers: Answer[];
	/** Of `--ansible-version`. */
	version?: string;
	rest: string[];
} {
	const cues = {faults: [] as Fault[], answers: [] as Answer[], rest: [] as string[]};
	let version;
	const words = [...args];
	for (let word = words.shift(); word !== undefined; word = words.shift()) {
		const faultKind = faultKinds.find(kind => word === `--${kind}`);
		const answerFlag = answerFlags.find(flag => word === `--${flag}`);
		if (faultKind) {
			cues.faults.push(parseFault(faultKind, words.shift() ?? ''));
		} else if (answerFlag) {
			cues.answers.push(parseAnswer(answerFlag, words.shift() ?? ''));
		} else if (word === '--ansible-version') {
			version = words.shift();
		} else if (idleFlags.has(word)) {
			words.shift();
		} else if (unrecordableFlags.has(word)) {
			throw new InputError(`Ansible has nothing like ${word}, so this run cannot be recorded.`, {
				hint: 'Write what it stands for into the playbook or the inventory.',
			});
		} else {
			cues.rest.push(word);
		}
	}

	return {...cues, version};
}

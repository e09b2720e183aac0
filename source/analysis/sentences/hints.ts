import {formatPosition} from '../../base/position.js';
import {simulatedRelease} from '../../engine/variables/magic.js';
import type {Mishap} from '../chronicle.js';
import {shellWord} from '../command-line.js';
import type {Timeline} from '../timeline.js';
import {quote, say} from './words.js';

const mostHints = 3;

function hintFor({step: {task, name}, outcome: {failure, assumptions, message}}: Mishap, {setup: {options}}: Timeline): string | undefined {
	const guess = assumptions?.findLast(({kind, assumed}) => kind === 'when' && assumed === true);
	if (guess) {
		return `${quote(name)} ran only on an assumption. If it would be skipped, add --assume ${shellWord(`${formatPosition(guess.at)}=false`)}`;
	}

	const source = task.at.file.text.split('\n').slice(task.at.line - 1, task.lastLine).join('\n');
	if (source.includes('ansible_version')) {
		return `${quote(name)} reads ansible_version, which is ${options.ansibleVersion ?? simulatedRelease} here. Give the project's with --ansible-version.`;
	}

	if (failure?.cause !== 'template') {
		return undefined;
	}

	if (failure.undefinedName && /^\w+$/.test(failure.undefinedName)) {
		return `If a real run is given ${failure.undefinedName}, give it here too: -e ${failure.undefinedName}=VALUE`;
	}

	return options.ansibleVersion === undefined && message?.includes('\'str\'')
		? 'Before 2.19, Ansible read text that looks like a list or a dict as one. If the project relies on that, add --ansible-version 2.18.'
		: undefined;
}

/** The answers that may mend a run which fails with no fault injected. */
export function suggestAnswers(timeline: Timeline): string[] {
	timeline.finish();
	const own = [...timeline.chronicle.mishaps.values()].flat().filter(({outcome}) => outcome.status === 'failed' && !outcome.fault);
	const byTask = new Map(own.map(mishap => [mishap.step.task, mishap]));
	return [...new Set([...byTask.values()].flatMap(mishap => hintFor(mishap, timeline) ?? []))].slice(0, mostHints).map(text => say(timeline, text));
}

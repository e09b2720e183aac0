import {formatPosition} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import type {Assumption} from '../../engine/steps.js';
import {simulatedRelease} from '../../engine/variables/magic.js';
import type {Task} from '../../project/playbook.js';
import type {Mishap} from '../chronicle.js';
import {shellWord} from '../command-line.js';
import type {Timeline} from '../timeline.js';
import {quote, say} from './words.js';

const mostHints = 3;

/** The unknown `when` that let the task run: its own, or that of an include which led to it. */
function guessBehind({step, outcome}: Mishap, {chronicle}: Timeline): Assumption | undefined {
	const includes: Task[] = [];
	for (let task = step.task.includedBy; task; task = task.includedBy) {
		includes.push(task);
	}

	const inherited = chronicle.assumed.filter(event => includes.includes(event.step.task)).map(({assumption}) => assumption);
	return [...inherited, ...outcome.assumptions ?? []].findLast(({kind, assumed}) => kind === 'when' && assumed === true);
}

function hintFor(mishap: Mishap, timeline: Timeline): string | undefined {
	const {step: {task}, outcome: {failure, message}} = mishap;
	const {options} = timeline.setup;
	// The flags are there to be pasted, and hold no value that could be secret.
	const name = say(timeline, mishap.step.name);
	const guess = guessBehind(mishap, timeline);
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
	return [...new Set([...byTask.values()].flatMap(mishap => hintFor(mishap, timeline) ?? []))].slice(0, mostHints).map(text => printable(text));
}

import {InputError} from '../../base/input-error.js';

const otherCallback = (name: string) => `is the output of the ${name} callback, which is not read`;
const useDefault = 'Run Ansible with ANSIBLE_STDOUT_CALLBACK=default.';

/** What a file with no run in it may be, by a line that gives it away. The first to match wins. */
const forms: ReadonlyArray<{sign: RegExp; cause: string; hint: string}> = [
	{sign: /\0/, cause: 'is not text', hint: 'Unpack it first, if it is an archive.'},
	{
		sign: /(?:^|\s)\S+ \| (?:SUCCESS|CHANGED|FAILED|UNREACHABLE|SKIPPED)\b/,
		cause:
			'is the output of an ad hoc command, or of the minimal or oneline callback, ' +
			'which name no plays or tasks',
		hint: useDefault,
	},
	{sign: /^Executing playbook \S+$/, cause: otherCallback('unixy'), hint: useDefault},
	{sign: /^(?:PLAY|task) \d+[.:]/, cause: otherCallback('dense'), hint: useDefault},
	{sign: /^<testsuites?\b/, cause: otherCallback('junit'), hint: useDefault},
	{
		sign: /^\s*(?:- +)?(?:hosts|import_playbook): /,
		cause: 'is a playbook, not a log',
		hint: 'The log comes first: rollscope replay LOG PLAYBOOK.',
	},
	{
		sign: /(?:^|\s)(?:ERROR!|\[ERROR]:) /,
		cause: 'shows Ansible stopping with an error before its first play',
		hint: 'No task ran, so no host was touched.',
	},
];

/** A form shows within its first lines. */
const mostLines = 500;

/** Watches the start of a file, to say what it is should it turn out to hold no run. */
export class Refusals {
	private readonly lines: string[] = [];

	note(line: string): void {
		if (this.lines.length < mostLines) {
			this.lines.push(line.slice(0, 300));
		}
	}

	explain(name: string, {isEmpty, hasRecap}: {isEmpty: boolean; hasRecap: boolean}): InputError {
		if (isEmpty) {
			return new InputError(`${name} is empty.`);
		}

		if (hasRecap) {
			return new InputError(`${name} holds only a recap, with no play or task before it.`, {
				hint: 'Give the whole output of the run.',
			});
		}

		const form = forms.find(({sign}) => this.lines.some(line => sign.test(line)));
		return new InputError(`${name} ${form?.cause ?? 'is not a log of ansible-playbook'}.`, {
			hint: form?.hint ?? 'It has no PLAY or TASK banner, and no JSON event of a run.',
		});
	}
}

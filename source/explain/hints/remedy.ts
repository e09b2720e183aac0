// The flags in hints are meant to be pasted, so they hold no value that could be secret.
import type {HostFailure} from '../../timeline/event-index.js';
import type {Timeline} from '../../timeline/timeline.js';
import {shellWord} from '../command-line.js';

/** A flag that may mend a run. Where it `lacks` something, its value holds a word in capitals. */
export type Remedy = {
	readonly flag:
		'-e' | '--assume' | '--result' | '--facts' | '--limit' | '--hosts' | '--ansible-version';
	readonly value: string;
	/** What the user has to type. */
	readonly lacks?: string;
};

/** Advice for a run that fails with no fault. The text ends with its remedy, if it has one. */
export type AnswerHint = {readonly text: string; readonly remedy?: Remedy};

/** Suggests what may mend one kind of failure, in words that follow the name of the task. */
export type Hinter = (
	hostFailure: HostFailure,
	timeline: Timeline,
) => AnswerHint | undefined | false | '';

export const advise = (words: string, remedy: Remedy): AnswerHint => ({
	text: `${words} ${remedy.flag} ${shellWord(remedy.value)}`,
	remedy,
});

import {printable} from '../base/printable.js';
import {joinWords, listHosts} from '../explain/words.js';
import type {Log} from './log/log-reader.js';
import type {ReconciledRun} from './reconcile-with-recap.js';

/** What is missing from a log, or worth knowing about it, whether or not there is a playbook. */
export function notesOn({name, number, runCount}: Log, run: ReconciledRun): string[] {
	// Without a recap, or with a short one, it is only a possibility that results are hidden.
	const isCounted = run.recap !== undefined;
	const hidden = [
		...(isCounted && run.hidesOk ? ['ok'] : []),
		...(isCounted && run.hidesSkipped && !run.hasShortRecap ? ['skipped'] : []),
	];
	return [
		runCount > 1 && `This is run ${number} of ${runCount} in ${name}. --run N opens another.`,
		run.isCheck && 'It was a dry run, and changed nothing.',
		run.unreadLine !== undefined &&
			`What ends on line ${run.unreadLine} is not valid JSON, so results may be missing.`,
		run.lacksStart && 'The log lacks the start of the run, which only its recap counts.',
		hidden.length > 0 && `The log hides ${joinWords(hidden)} results, which only its recap counts.`,
		run.lostFailures.length > 0 &&
			`The failure of ${listHosts(run.lostFailures)} is only in the recap, and is shown at the ` +
				'first task without a result. It may have gone to standard error.',
	]
		.filter(note => note !== false)
		.map(note => printable(note));
}

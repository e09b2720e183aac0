import process from 'node:process';
import {commandLine, rerunLimit} from '../analysis/command-line.js';
import {describeOutcome, explainStop, whatRecapHides} from '../analysis/sentences/outcome.js';
import type {Setup} from '../analysis/setup.js';
import {openTimeline, type Timeline} from '../analysis/timeline.js';
import {exitCodes} from '../base/input-error.js';
import {openSession} from '../session/session.js';
import {showLive} from '../ui/terminal/live.js';
import type {ScreenOptions} from '../ui/terminal/with-terminal.js';

/** What stays on the terminal after the screen has gone. */
function farewell(timeline: Timeline): string {
	const limit = rerunLimit(timeline);
	const paragraphs = [
		[describeOutcome(timeline), explainStop(timeline), ...whatRecapHides(timeline).map(({text}) => `  ${text}`)],
		['To reproduce this run:', `  ${commandLine(timeline)}`],
		limit ? ['To rerun the stranded and unreached hosts:', `  ${limit}`] : [],
	];
	return paragraphs.filter(lines => lines.length > 0).map(lines => `${lines.filter(Boolean).join('\n')}\n`).join('\n');
}

/** Steps through a run on the terminal. */
export async function explore(setup: Setup, options: ScreenOptions): Promise<number> {
	const {session, exitCode} = await showLive(openSession(openTimeline(setup)), options);
	if (exitCode === exitCodes.ok) {
		process.stdout.write(farewell(session.timeline));
	}

	return exitCode;
}

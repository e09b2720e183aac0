import {Check} from '../../check/check.js';
import {formatNotice} from '../../explain/notice.js';
import {openTimeline} from '../../timeline/timeline.js';
import {warningsAt} from '../../timeline/warnings.js';
import {InputError} from '../../base/input-error.js';
import type {CommandContext} from '../context.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {progressBar} from '../progress.js';
import {readSetup} from '../arguments/read-setup.js';
import {warnOf} from '../warnings.js';
import {acceptAll, readAccepted} from './accepted.js';
import {checkAsJson, refusalAsJson} from './json.js';
import {readCheckOptions, type CheckRequest} from './options.js';
import {refusalSummary, reportOn, type CheckReport} from './report.js';
import {checkAsSarif, refusalAsSarif} from './sarif.js';
import {checkAsText} from './text.js';

const millisecondsBetweenFrames = 100;

function workWithProgress(check: Check, context: CommandContext): void {
	const bars = {
		faults: progressBar('Trying faults', context),
		guesses: progressBar('Turning guesses over', context),
		slices: progressBar('Trying slices', context),
	};
	while (check.work(millisecondsBetweenFrames)) {
		const {unit, done, total} = check.progress;
		bars[unit].show(done / Math.max(total, 1));
	}

	for (const bar of Object.values(bars)) {
		bar.clear();
	}
}

async function examine(
	request: CheckRequest,
	args: Arguments,
	context: CommandContext,
): Promise<CheckReport> {
	const setup = await readSetup(args, context);
	const listed = readAccepted(request, context, setup.projectFile);
	const healthy = openTimeline(setup);
	healthy.finish();
	// Faulty runs would add warnings about paths that the user never asked for.
	warnOf(warningsAt(healthy.at(Infinity)), context);
	const {stop} = healthy.ending!;
	if (stop?.rule === 'error') {
		context.warn(formatNotice(stop.error).join('\n'));
	}

	const check = new Check(healthy, request);
	workWithProgress(check, context);
	const accepted = request.acceptsAll ? acceptAll(listed!, check.findings) : listed;
	return reportOn(check, {accepted, failOn: request.failOn});
}

/** `rollscope check`: 0 when clean, 1 on findings, and Ansible's own code for bad input. */
export default async function check(args: Arguments, context: CommandContext): Promise<number> {
	const request = readCheckOptions(args);
	const {format} = request;
	let report: CheckReport;
	try {
		report = await examine(request, args, context);
	} catch (error) {
		if (!(error instanceof InputError)) {
			throw error;
		}

		context.warn([...formatNotice(error), '', refusalSummary(error)].join('\n'));
		await context.print(
			format === 'text'
				? []
				: [
						format === 'json'
							? refusalAsJson(error)
							: refusalAsSarif(error, context, args.positionals[0]),
					],
		);
		return error.exitCode;
	}

	if (format === 'text') {
		await context.print(
			checkAsText(report, {isVerbose: args.has('verbose'), hasColour: context.hasColour}),
		);
	} else {
		await context.print([format === 'json' ? checkAsJson(report) : checkAsSarif(report, context)]);
		context.warn([...report.caveats.map(({text}) => text), report.summary].join('\n'));
	}

	return report.exitCode;
}

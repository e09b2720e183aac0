import {formatNotice} from '../../explain/notice.js';
import {InputError} from '../../base/input-error.js';
import type {CommandContext} from '../context.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {examine} from './load-and-check.js';
import {checkAsJson, refusalAsJson} from './json.js';
import {readCheckOptions} from './options.js';
import {refusalSummary, reportOn, type CheckReport} from './report.js';
import {checkAsSarif, refusalAsSarif} from './sarif.js';
import {checkAsText} from './text.js';

/** `rollscope check`: 0 when clean, 1 on findings, and Ansible's own code for bad input. */
export default async function check(args: Arguments, context: CommandContext): Promise<number> {
	const request = readCheckOptions(args);
	const {format} = request;
	let report: CheckReport;
	try {
		const {check, policy} = await examine(request, args, context);
		report = reportOn(check, policy);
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

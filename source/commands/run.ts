import {formatNotice} from '../analysis/sentences/notice.js';
import {openTimeline} from '../analysis/timeline.js';
import {warningsAt} from '../analysis/warnings.js';
import {loadProject} from '../project/load-project.js';
import type {Context} from './context.js';
import {findTarget, readScenario} from './find-target.js';
import open, {listingFlags, wantsScreen} from './open.js';
import type {Arguments} from './parse-arguments.js';
import {readSetup} from './read-setup.js';
import {runAsJson} from './run-json.js';
import {runAsText} from './run-text.js';
import {warnOf} from './warnings.js';

/** `rollscope run`: the whole run, then Ansible's exit code. */
export default async function run(args: Arguments, context: Context): Promise<number> {
	if (args.has('step') && wantsScreen(args, context)) {
		return open(args, context);
	}

	const target = findTarget(args, context);
	if (target?.kind === 'folder') {
		const {runFolder} = await import('./run-expectations.js');
		return runFolder(target.files, args, context);
	}

	const setup = await readSetup(args, context);
	const project = loadProject(setup.sources);
	const early = new Set(project.warnings);
	warnOf([...early], context, {project});
	if (listingFlags.some(flag => args.has(flag))) {
		const {listing} = await import('./listing.js');
		await context.print(listing(project, setup.options, args));
		return 0;
	}

	const timeline = openTimeline(setup, project);
	timeline.finish();
	const {simulation} = timeline;
	const {exitCode, stop} = timeline.ending!;
	warnOf(
		warningsAt(timeline.at(Infinity)).filter(warning => !early.has(warning)),
		context,
		timeline,
	);
	await context.print(
		args.has('json')
			? runAsJson(timeline)
			: runAsText(timeline, {isVerbose: args.has('verbose'), hasColour: context.hasColour}),
	);
	if (stop?.rule === 'error') {
		context.warn(simulation.redact(formatNotice(stop.error).join('\n')));
	}

	if (target ?? args.has('expect')) {
		const {holdToExpectations} = await import('./run-expectations.js');
		return holdToExpectations(await readScenario(args, context), timeline, args, context);
	}

	return exitCode;
}

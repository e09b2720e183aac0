import {Buffer} from 'node:buffer';
import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {exitCodes} from '../../../base/input-error.js';
import {printable} from '../../../base/printable.js';
import {writeWhole} from '../../../disk/write-whole.js';
import {count, formatNumber} from '../../../explain/words.js';
import {playgroundName} from '../../../page/contents.js';
import {bundledScenarioFiles} from '../../../scenario/find.js';
import {scenarioText} from '../../../scenario/save.js';
import {titleOf} from '../../../screencast/storyboard.js';
import {usageError} from '../../../setup/fault-flags.js';
import type {Setup} from '../../../setup/setup.js';
import {openTimeline} from '../../../timeline/timeline.js';
import {findTarget, readScenario} from '../../arguments/find-target.js';
import type {Arguments} from '../../arguments/parse-arguments.js';
import {namesLog, readSetup} from '../../arguments/read-setup.js';
import type {CommandContext} from '../../context.js';
import {readLoggedSetup} from '../../replay/read-replay.js';
import {warnOf} from '../../warnings.js';
import {gather, type Gathered, type PageSource} from './gather-files.js';
import {pageHtml} from './html.js';
import {playground} from './playground.js';

/** A page fits its window, follows the reader's theme, and is played by the reader. */
const screencastFlags =
	'beats batches keys at size compact theme ascii scale speed hold once stills';

/** A run that flags describe goes onto the page as the scenario that `s` would save. */
function sourceOfRun(setup: Setup, title: string, context: CommandContext): PageSource {
	const folder = existsSync(setup.sources.folder) ? setup.sources.folder : context.folder;
	const file = path.resolve(folder, 'rollscope-run.yml');
	const {text} = scenarioText(openTimeline(setup), {file, open: {}});
	return {title, scenarios: [file], added: new Map([[file, text]])};
}

async function readSource(args: Arguments, context: CommandContext): Promise<PageSource> {
	const {machine} = context;
	if (args.has('course')) {
		if (args.positionals.length > 0) {
			throw usageError('--course is the bundled course, so it takes no other source.');
		}

		const file = path.join(machine.lessonsFolder, `${playgroundName}.yml`);
		const scenarios = [...bundledScenarioFiles(machine).map(file => file.path), file];
		return {title: 'rollscope', scenarios, added: new Map([[file, playground]])};
	}

	if (await namesLog(args, context)) {
		const title = path.basename(args.positionals[0]!);
		return sourceOfRun(await readLoggedSetup(args, context), title, context);
	}

	const target = findTarget(args, context);
	if (target?.kind === 'folder') {
		const title = path.basename(path.dirname(target.files[0]!.path));
		return {title, scenarios: target.files.map(file => file.path), added: new Map()};
	}

	const scenario = await readScenario(args, context);
	const setup = scenario?.setup ?? (await readSetup(args, context));
	const title = titleOf(setup, scenario);
	return scenario && !scenario.isAltered
		? {title, scenarios: [scenario.file.path], added: new Map()}
		: sourceOfRun(setup, title, context);
}

/** Whoever publishes the page should see what is in it. Bundled lessons are no news. */
function listing({listed}: Gathered, {machine, folder}: CommandContext): string[] {
	const own = listed.filter(({location}) => !location.startsWith(machine.lessonsFolder + path.sep));
	const bundled = listed.length - own.length;
	return [
		...own.map(
			({location, isScrubbed}) =>
				`  ${path.relative(folder, location)}${isScrubbed ? ' (secrets taken out)' : ''}`,
		),
		...(bundled > 0 ? [`  ${count(bundled, 'file')} of the bundled course`] : []),
	];
}

/** `rollscope record -o FILE.html`: the simulator and a run's files as one page. */
export default async function recordPage(
	args: Arguments,
	context: CommandContext,
): Promise<number> {
	const [name, ...others] = new Set(args.all('output'));
	const idle = screencastFlags.split(' ').find(flag => args.has(flag));
	if (others.length > 0 || idle) {
		throw usageError(
			idle ? `--${idle} is for a screencast, and not for a page.` : 'A page is recorded by itself.',
			'Record the others with a command of their own.',
		);
	}

	const source = await readSource(args, context);
	const gathered = gather({...source, title: args.last('title') ?? source.title}, context.machine);
	const html = pageHtml(gathered.contents, args.has('present'));
	const file = path.resolve(context.folder, name!);
	warnOf(gathered.warnings, context);
	if (args.has('verify')) {
		// Git may check a text file out with CRLF.
		const saved = existsSync(file) ? readFileSync(file, 'utf8').replaceAll('\r', '') : undefined;
		const state = saved === html ? 'current' : saved === undefined ? 'missing' : 'out of date';
		await context.print([`${printable(name!)} is ${state}.\n`]);
		return saved === html ? exitCodes.ok : exitCodes.error;
	}

	writeWhole(file, html, name);
	const kilobytes = formatNumber(Math.ceil(Buffer.byteLength(html) / 1000));
	const files = listing(gathered, context);
	const lines = [
		`Wrote ${name} (a page, ${kilobytes} KB).${files.length > 0 ? ' It holds:' : ''}`,
		...files,
	];
	await context.print(lines.map(line => `${printable(line)}\n`));
	return exitCodes.ok;
}

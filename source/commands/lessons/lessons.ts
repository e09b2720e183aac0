import {printable} from '../../base/printable.js';
import {progressOnDisk} from '../../disk/state-folder.js';
import {count} from '../../explain/words.js';
import {catalogueOf, type CatalogueEntry} from '../../scenario/course/catalogue.js';
import {progressKey, readProgress} from '../../scenario/course/progress.js';
import {
	formatMinutes,
	routeNamed,
	routesThrough,
	type Route,
} from '../../scenario/course/routes.js';
import {bundledScenarioFiles} from '../../scenario/find.js';
import {usageError} from '../../setup/fault-flags.js';
import {findTarget} from '../arguments/find-target.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import type {CommandContext} from '../context.js';
import {printableJson} from '../run/json.js';

/** The word that opens an entry, and whether the learner has finished it. */
type Labels = {wordOf(entry: CatalogueEntry): string; isDone(entry: CatalogueEntry): boolean};

const widest = (texts: readonly string[]) => Math.max(0, ...texts.map(({length}) => length));
const lengthOf = (minutes?: number) => (minutes ? `${minutes} min` : '').padStart(6);

function courseLines(
	entries: readonly CatalogueEntry[],
	routes: readonly Route[],
	labels: Labels,
): string[] {
	const width = widest(entries.map(entry => labels.wordOf(entry)));
	const hasMinutes = entries.some(({minutes}) => minutes);
	const columnsOf = (entry: CatalogueEntry) => [
		labels.wordOf(entry).padEnd(width),
		...(hasMinutes ? [lengthOf(entry.minutes)] : []),
		entry.title,
	];
	const rowOf = (entry: CatalogueEntry) =>
		`  ${columnsOf(entry).join('  ')}` + (labels.isDone(entry) ? ' (done)' : '');
	const lines = entries.flatMap((entry, index) => [
		...(entry.chapter === entries[index - 1]?.chapter ? [] : ['', entry.chapter]),
		rowOf(entry),
	]);
	const routeLines = routes.map(({name, title}) => `  ${name.padEnd(width)}  ${title}`);
	return [
		...lines.slice(1),
		...(routes.length > 0 ? ['', 'Routes, for --route', ...routeLines] : []),
		'',
		`Open one with: rollscope ${labels.wordOf(entries[0]!)}`,
	];
}

function routeLines({title, summary, minutes, steps}: Route, labels: Labels): string[] {
	const rows = steps.map(({start, minutes, title, entry}) => {
		const word = entry ? ` (${labels.wordOf(entry)})` : '';
		return `  ${formatMinutes(start)}  ${lengthOf(minutes)}  ${title}${word}`;
	});
	return [`${title} (${count(minutes, 'minute')})`, ...(summary ? [summary] : []), '', ...rows];
}

const routeAsJson = ({name, title, minutes, steps}: Route) => ({
	name,
	title,
	minutes,
	steps: steps.map(({entry, title, start, minutes}) => ({
		name: entry?.name ?? null,
		title,
		start,
		minutes,
	})),
});

/** The scenarios in the folder that a command names, or else the bundled ones. */
export function readCatalogue(args: Arguments, context: CommandContext): CatalogueEntry[] {
	const found = findTarget(args, context);
	if (args.positionals.length > (found?.kind === 'folder' ? 1 : 0)) {
		throw usageError(
			`${args.positionals.at(-1)} is not a folder of scenarios.`,
			'With no folder, the bundled lessons are used.',
		);
	}

	return catalogueOf(
		found?.kind === 'folder' ? found.files : bundledScenarioFiles(context.machine),
	);
}

/** `rollscope lessons`: the bundled scenarios, those in a folder, or one route through them. */
export default async function lessons(args: Arguments, context: CommandContext): Promise<number> {
	const {machine} = context;
	const entries = readCatalogue(args, context);
	const routes = routesThrough(entries, machine);
	const route = args.has('route') ? routeNamed(routes, args.last('route')!) : undefined;
	if (args.has('json')) {
		const data = route ? routeAsJson(route) : entries.map(({name, title}) => ({name, title}));
		await context.print([`${printableJson(data)}\n`]);
		return 0;
	}

	const progress = readProgress(progressOnDisk(machine));
	const labels: Labels = {
		wordOf: ({name, file}) => (args.positionals.length > 0 ? file.name : name),
		isDone: ({file}) => progress.get(progressKey(file, machine))?.done === true,
	};
	const lines = route ? routeLines(route, labels) : courseLines(entries, routes, labels);
	await context.print(lines.map(line => `${printable(line)}\n`));
	return 0;
}

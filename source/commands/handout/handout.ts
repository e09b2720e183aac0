import path from 'node:path';
import {printable} from '../../base/printable.js';
import {makeFolder, writeWhole} from '../../disk/write-whole.js';
import {count} from '../../explain/words.js';
import {lessonsOn, routeNamed, routesThrough} from '../../scenario/course/routes.js';
import {loadScenario} from '../../scenario/load.js';
import {usageError} from '../../setup/fault-flags.js';
import {
	asTextFrame,
	handoutOf,
	routeHandoutOf,
	type HandoutOptions,
} from '../../ui/lesson/handout.js';
import {chooseTheme, type Theme} from '../../ui/theme.js';
import {readScenario} from '../arguments/find-target.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {readChoice} from '../arguments/read-setup.js';
import type {CommandContext} from '../context.js';
import {readCatalogue} from '../lessons/lessons.js';

type Writer = (options: HandoutOptions) => string;

async function readSubject(args: Arguments, context: CommandContext): Promise<Writer> {
	const name = args.last('route');
	if (name !== undefined) {
		const route = routeNamed(routesThrough(readCatalogue(args, context), context.machine), name);
		const scenarios = lessonsOn(route).map(({file}) => loadScenario(file, context.machine));
		return options => routeHandoutOf(route, scenarios, options);
	}

	const scenario = await readScenario(args, context);
	if (!scenario) {
		throw usageError(
			'Name a lesson, a scenario file or a route.',
			'For example: rollscope handout any-errors-fatal -o handouts/',
		);
	}

	return options => handoutOf(scenario, options);
}

/** Both copies with their pictures. Nothing is written until all are made. */
async function writeFolder(
	write: Writer,
	theme: Theme,
	name: string,
	context: CommandContext,
): Promise<void> {
	const {asPicturesIn} = await import('./pictures.js');
	const files = new Map<string, string>();
	for (const [copy, stem] of [
		['student', 'student'],
		['key', 'answer-key'],
	] as const) {
		files.set(`${stem}.md`, write({copy, theme, illustrate: asPicturesIn(stem, theme, files)}));
	}

	for (const [file, text] of files) {
		const location = path.resolve(context.folder, name, file);
		makeFolder(path.dirname(location), name);
		writeWhole(location, text, path.join(name, file));
	}

	const [student, key] = ['student.md', 'answer-key.md'].map(file => path.join(name, file));
	await context.print([
		`${printable(`Wrote ${student} and ${key}, with ${count(files.size - 2, 'picture')}.`)}\n`,
	]);
}

/** `rollscope handout`: a lesson or a route as Markdown. */
export default async function handout(args: Arguments, context: CommandContext): Promise<number> {
	const write = await readSubject(args, context);
	const output = args.last('output');
	// A handout is for paper.
	const theme = chooseTheme({
		theme: readChoice(args, 'theme', ['dark', 'light']) ?? 'light',
		ascii: args.has('ascii'),
	});
	if (output && (path.extname(output) === '' || /[/\\]$/.test(output))) {
		await writeFolder(write, theme, output, context);
		return 0;
	}

	// A slip such as `-o lesson.yml` must not replace the lesson.
	if (output !== undefined && !/\.(?:md|markdown)$/i.test(output)) {
		throw usageError(
			`A handout is Markdown, so its name ends in .md, and "${output}" does not.`,
			'For both copies with pictures, name a folder, such as handouts/.',
		);
	}

	const text = write({
		copy: args.has('student') ? 'student' : 'key',
		theme: {...theme, hasColour: false},
		illustrate: asTextFrame,
	});
	if (output === undefined) {
		await context.print([text]);
	} else {
		writeWhole(path.resolve(context.folder, output), text, output);
	}

	return 0;
}

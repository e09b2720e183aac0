import * as z from 'zod';
import {InputError} from '../../base/input-error.js';
import type {Machine} from '../../base/machine.js';
import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {didYouMean} from '../../base/suggest.js';
import {Disk} from '../../project/files/cached-files.js';
import {usageError} from '../../setup/fault-flags.js';
import {Document, nameOf} from '../document.js';
import {validateAs} from '../validate.js';
import type {CatalogueEntry} from './catalogue.js';

const text = z.string().min(1);
const routeSchema = z.strictObject({
	rollscope: z.literal(1),
	title: text,
	summary: text.optional(),
	steps: z
		.array(z.union([text, z.strictObject({do: text, minutes: z.int().min(1).max(1440)})]))
		.min(1),
});

/** A lesson, or something else that the class does, such as a break. Times are in minutes. */
export type RouteStep = {
	readonly title: string;
	readonly start: number;
	readonly minutes: number;
	readonly entry?: CatalogueEntry;
};

/** A plan for a class of a given length. */
export type Route = {
	readonly name: string;
	readonly title: string;
	readonly summary?: string;
	readonly minutes: number;
	readonly steps: readonly RouteStep[];
};

function readRoute(file: SourceFile, entries: readonly CatalogueEntry[]): Route {
	const document = new Document(file);
	const {
		title,
		summary,
		steps: written,
	} = validateAs(document, {schema: routeSchema, noun: 'route', version: 1});
	const steps: RouteStep[] = [];
	let start = 0;
	for (const [index, step] of written.entries()) {
		if (typeof step === 'string') {
			const entry = entries.find(({name}) => name === step);
			const at = document.placeOf(['steps', index]);
			if (!entry) {
				const hint = didYouMean(
					step,
					entries.map(({name}) => name),
				);
				throw new InputError(`There is no lesson "${step}".`, {at, hint});
			}

			if (steps.some(other => other.entry === entry)) {
				throw new InputError(`"${step}" is on this route twice.`, {at});
			}

			steps.push({title: entry.title, start, minutes: entry.minutes ?? 0, entry});
		} else {
			steps.push({title: step.do, start, minutes: step.minutes});
		}

		start += steps.at(-1)!.minutes;
	}

	if (!steps.some(({entry}) => entry)) {
		throw new InputError('This route has no lesson.', {at: document.placeOfKey(['steps'])});
	}

	return {name: nameOf(file.path), title, summary, minutes: start, steps};
}

/** The routes through a folder's lessons, shortest first. They lie in its `routes` folder. */
export function routesThrough(entries: readonly CatalogueEntry[], machine: Machine): Route[] {
	const disk = new Disk({machine, folder: path.dirname(entries[0]!.file.path)});
	return (
		disk
			.list(disk.resolve('routes'))
			.filter(name => /^[^.].*\.ya?ml$/.test(name))
			.map(name => disk.read(disk.resolve(`routes/${name}`)))
			// A folder of that name may hold something else, such as a role's variables.
			.filter(({text}) => /^steps:/m.test(text))
			.map(file => readRoute(file, entries))
			.sort((a, b) => a.minutes - b.minutes)
	);
}

export function routeNamed(routes: readonly Route[], name: string): Route {
	const route = routes.find(each => each.name === name);
	if (!route) {
		const names = routes.map(each => each.name);
		const known =
			names.length > 0
				? `The routes are ${names.join(', ')}.`
				: 'Routes lie in a folder "routes", beside the lessons.';
		throw usageError(`There is no route "${name}".`, known);
	}

	return route;
}

export const lessonsOn = ({steps}: Route): CatalogueEntry[] =>
	steps.flatMap(({entry}) => entry ?? []);

/** Minutes as a time into the class, such as 1:05. */
export const formatMinutes = (minutes: number): string =>
	`${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;

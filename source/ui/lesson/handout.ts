import {stripVTControlCharacters} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {count} from '../../explain/words.js';
import {formatMinutes, type Route} from '../../scenario/course/routes.js';
import type {Challenge, Scenario} from '../../scenario/scenario.js';
import {maskedLines} from '../../secrets/source-lines.js';
import {notesAt} from '../../session/lesson/narration.js';
import {beatSessions, openScenario} from '../../session/lesson/open.js';
import {openSession, type Session} from '../../session/session.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import {sceneOf, type Display} from '../display.js';
import {layOutScreen} from '../layout.js';
import {renderFrame} from '../render-frame.js';
import type {Theme} from '../theme.js';
import {goTo} from '../../session/stepping.js';
import {fenced, heading, markdownOf, narrationAsMarkdown, prose} from './markdown.js';

export const handoutColumns = 80;

/** Turns the rows of a frame into Markdown. `about` says what it shows. */
export type Illustrator = (lines: readonly string[], about: string) => string;

export type HandoutOptions = {
	/** The student's copy has the questions, and none of what would give their answers away. */
	readonly copy: 'student' | 'key';
	readonly theme: Theme;
	readonly illustrate: Illustrator;
};

export const asTextFrame: Illustrator = lines =>
	fenced(
		lines.map(line => stripVTControlCharacters(line)),
		'text',
	);

const blank = String.raw`\_`.repeat(48);

/** The screen above its narration. */
function frameOf(session: Session, theme: Theme): string[] {
	const display: Display = {
		columns: handoutColumns,
		rows: 24,
		theme,
		hasControls: false,
		captionRows: 1,
	};
	const {caption} = layOutScreen(sceneOf(session, display), display);
	return renderFrame(session, display).split('\n').slice(0, caption.y);
}

/**
 * Writes one lesson's part of a handout. It leaves out a frame or a file that it has just shown.
 */
class LessonWriter {
	readonly blocks: string[] = [];
	private lastFrame = '';
	private readonly listed = new Map<string, string>();

	/** `level` is that of the lesson's own heading. */
	constructor(
		private readonly options: HandoutOptions,
		private readonly level: number,
	) {}

	add(...blocks: ReadonlyArray<string | undefined>): void {
		this.blocks.push(...blocks.filter(block => block !== undefined));
	}

	section(title: string): void {
		this.add(heading(this.level + 1, title));
	}

	frame(session: Session, about: string): void {
		const lines = frameOf(session, this.options.theme);
		if (lines.join('\n') !== this.lastFrame) {
			this.lastFrame = lines.join('\n');
			this.add(this.options.illustrate(lines, about));
		}
	}

	/** A question has its picture beside it, even one that the last question had too. */
	frameAgain(session: Session, about: string): void {
		this.lastFrame = '';
		this.frame(session, about);
	}

	caption({guide}: Session): void {
		this.add(...guide!.paragraphs.map(paragraph => narrationAsMarkdown(paragraph)));
	}

	/** The run's playbooks and the task files of its scenario, where they are new or have changed. */
	files({project, setup: {sources}}: Timeline): void {
		project.allTasks();
		const playbooks = new Set(project.plays.map(({at}) => at.file));
		const isTaskFile = ({name}: SourceFile) =>
			Object.hasOwn(sources.files ?? {}, name) && !sources.inventories.includes(name);
		for (const file of new Set([
			...playbooks,
			...project.filesRead().filter(file => isTaskFile(file)),
		])) {
			const listing = fenced(
				maskedLines(project, file).map(line => printable(line)),
				'yaml',
			);
			const earlier = this.listed.get(file.name);
			if (listing !== earlier) {
				this.listed.set(file.name, listing);
				this.add(`${prose(file.name)}${earlier ? ' is now' : ''}:`, listing);
			}
		}
	}
}

function writeKey(writer: LessonWriter, beats: readonly Session[], title: string): void {
	for (const [index, session] of beats.entries()) {
		const notes = notesAt(session.lesson!, index);
		writer.section(`Beat ${index + 1}`);
		writer.files(session.timeline);
		writer.frame(session, `${title}, beat ${index + 1}`);
		writer.caption(session);
		writer.add(notes ? `> ${narrationAsMarkdown({lead: 'notes', text: notes})}` : undefined);
	}
}

/**
 * The beats that set the scene, and then each question. What lies between them tells the answers.
 */
function writeQuestions(writer: LessonWriter, beats: readonly Session[]): void {
	const written = beats.map(({lesson}, index) => lesson!.stops[index]!.beat);
	const firstQuestion = written.findIndex(({kind}) => kind === 'question');
	let number = 0;
	for (const [index, session] of beats.entries()) {
		const {kind, restarts} = written[index]!;
		const isOpening = kind === 'say' && (firstQuestion === -1 || index < firstQuestion);
		const setsUpQuestion =
			kind === 'say' &&
			restarts &&
			written[index + 1]?.kind === 'question' &&
			!written[index + 1]!.restarts;
		if (isOpening || setsUpQuestion) {
			writer.caption(session);
		} else if (kind === 'question') {
			writer.section(`Question ${++number}`);
			writer.files(session.timeline);
			writer.frameAgain(session, `The run at question ${number}`);
			writer.caption(session);
			writer.add(`**Your answer:** ${blank}`);
		} else if (kind === 'takeaway') {
			writer.add(`**Your takeaway:** ${blank}`);
		}
	}
}

function writeChallenge(
	writer: LessonWriter,
	{goal, hints, solution}: Challenge,
	{copy}: HandoutOptions,
): void {
	writer.add(narrationAsMarkdown({lead: 'goal', text: goal}));
	if (copy === 'student') {
		writer.add(`**Your solution:** ${blank}`);
		return;
	}

	writer.add(
		...hints.map((hint, index) => `**Hint ${index + 1}:** ${prose(hint)}`),
		`**Solution:** ${prose(solution.text)}`,
	);
	const solved = openTimeline(solution.setup);
	writer.files(solved);
	writer.frame(goTo(openSession(solved), solved.finish()), 'How the solution ends');
}

function lessonBlocks(scenario: Scenario, options: HandoutOptions, level: number): string[] {
	const {title, summary, minutes, challenge, setup} = scenario;
	const writer = new LessonWriter(options, level);
	const beats = beatSessions(scenario);
	writer.add(
		heading(level, title),
		summary && prose(summary),
		minutes === undefined ? undefined : `${count(minutes, 'minute')}.`,
	);
	if (options.copy === 'key') {
		writeKey(writer, beats, title);
	} else {
		writeQuestions(writer, beats);
	}

	if (challenge) {
		const timeline = openTimeline(setup);
		writer.section('The challenge');
		writer.files(timeline);
		if (options.copy === 'student' || beats.length === 0) {
			writer.frame(openSession(timeline), 'The run at its start');
		}

		writeChallenge(writer, challenge, options);
	} else if (beats.length === 0) {
		const session = openScenario(scenario);
		writer.frame(session, title);
		writer.files(session.timeline);
	}

	return writer.blocks;
}

/** A lesson as Markdown. */
export const handoutOf = (scenario: Scenario, options: HandoutOptions): string =>
	markdownOf(lessonBlocks(scenario, options, 1));

/** A route as Markdown: its timetable, and then its lessons. */
export function routeHandoutOf(
	route: Route,
	scenarios: readonly Scenario[],
	options: HandoutOptions,
): string {
	const timetable = [
		'| start | minutes | |',
		'| --- | --- | --- |',
		...route.steps.map(
			({start, minutes, title}) =>
				`| ${formatMinutes(start)} | ${minutes} | ${prose(title.replaceAll('`', ''))} |`,
		),
	];
	return markdownOf([
		heading(1, options.copy === 'key' ? `${route.title}: answer key` : route.title),
		...(route.summary ? [prose(route.summary)] : []),
		timetable.join('\n'),
		...scenarios.flatMap(scenario => lessonBlocks(scenario, options, 2)),
	]);
}

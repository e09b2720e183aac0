import {stripVTControlCharacters} from '../../base/platform.js';
import {printable} from '../../base/printable.js';
import type {Challenge, Scenario} from '../../scenario/scenario.js';
import {leads, type Narration} from '../../session/lesson/narration.js';
import {beatSessions, openScenario} from '../../session/lesson/open.js';
import type {Session} from '../../session/session.js';
import {sceneOf, type Display} from '../display.js';
import {layOutScreen} from '../layout.js';
import {maskedLines} from '../../secrets/source-lines.js';
import {renderFrame} from '../render-frame.js';
import type {Theme} from '../theme.js';

/** Text that Markdown shows as it is, but for `code`. */
const prose = (text: string) =>
	printable(text)
		.split(/(`[^`]+`)/)
		.map((part, index) =>
			index % 2 === 1
				? part
				: part.replaceAll(
						/[\\`*[\]<>&|~$#]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d+)[.)]/g,
						String.raw`\$&`,
					),
		)
		.join('');

function fenced(lines: readonly string[], language: string): string {
	const longest = Math.max(2, ...(lines.join('\n').match(/`+/g) ?? []).map(({length}) => length));
	const fence = '`'.repeat(longest + 1);
	return [fence + language, ...lines.map(line => line.trimEnd()), fence].join('\n');
}

const paragraph = ({asked, lead, text}: Narration): string =>
	[asked && prose(asked), lead && `**${leads[lead]}**`, prose(text)].filter(Boolean).join(' ');

/** The screen above its narration. */
function frameOf(session: Session, display: Display): string {
	const {caption} = layOutScreen(sceneOf(session, display), display);
	return fenced(
		stripVTControlCharacters(renderFrame(session, display)).split('\n').slice(0, caption.y),
		'text',
	);
}

function beatParts(sessions: readonly Session[], display: Display): string[] {
	const frames = sessions.map(session => frameOf(session, display));
	return sessions.flatMap(({guide}, index) => [
		`## Beat ${index + 1}`,
		...(frames[index] === frames[index - 1] ? [] : [frames[index]!]),
		...guide!.paragraphs.map(text => paragraph(text)),
	]);
}

const challengeParts = ({goal, hints, solution}: Challenge) => [
	'## The challenge',
	paragraph({lead: 'goal', text: goal}),
	...hints.map((hint, index) => `**Hint ${index + 1}:** ${prose(hint)}`),
	`**Solution:** ${prose(solution.text)}`,
];

/** Each playbook that the lesson runs, once. */
function playbookParts(sessions: readonly Session[]): string[] {
	const listings = new Map<string, string>();
	for (const [
		index,
		{
			timeline: {project},
		},
	] of sessions.entries()) {
		for (const file of new Set(project.plays.map(({at}) => at.file))) {
			const listing = fenced(
				maskedLines(project, file).map(line => printable(line)),
				'yaml',
			);
			listings.set(
				listing,
				listings.get(listing) ??
					`${prose(file.name)}${listings.size > 0 ? `, from beat ${index + 1}` : ''}:`,
			);
		}
	}

	return ['## The playbook', ...[...listings].flatMap(([listing, title]) => [title, listing])];
}

/** A lesson as Markdown: each beat's frame and narration, and then the playbooks. */
export function handoutOf(scenario: Scenario, theme: Theme): string {
	const display = {columns: 80, rows: 24, theme: {...theme, hasColour: false}};
	const beats = beatSessions(scenario);
	const others = beats.length === 0 ? [openScenario(scenario)] : [];
	return `${[
		`# ${prose(scenario.title)}`,
		...(scenario.summary ? [prose(scenario.summary)] : []),
		...beatParts(beats, display),
		...others.map(session => frameOf(session, display)),
		...(scenario.challenge ? challengeParts(scenario.challenge) : []),
		...playbookParts([...beats, ...others]),
	].join('\n\n')}\n`;
}

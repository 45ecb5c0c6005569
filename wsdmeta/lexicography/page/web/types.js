// What the page is given. content.py, workbench.py and results.py say what each field means.

/**
 * @typedef {object} Overview
 * @property {string} title
 * @property {number} files
 * @property {string[]} problems
 * @property {string} examples
 * @property {string} audit
 * @property {string[]} words
 * @property {number} version
 * @property {string} undo
 * @property {string} redo
 * @property {boolean} is_stale
 */

/** @typedef {{name: string, definition: string, examples: number}} Sense */

/**
 * Each has an item for every line, which is null until the line has been judged.
 * @typedef {object} Answers
 * @property {(string | null)[]} sense
 * @property {(string | null)[]} runner_up
 * @property {(number | null)[]} confidence
 * @property {(number | null)[]} fit
 * @property {(string | null)[]} flag
 * @property {(string | null)[]} decided_by
 * @property {(string | null)[]} looks_like
 */

/**
 * @typedef {object} WordState
 * @property {string} word
 * @property {number} search
 * @property {number} found
 * @property {number} encoded
 * @property {boolean} is_found
 * @property {string} stamp
 * @property {Sense[]} senses
 * @property {Answers | null} answers
 * @property {Overview} overview
 */

/**
 * @typedef {object} PackedLines
 * @property {[string, string, string, string, number][]} lines
 * @property {[string, string][][]} columns
 */

/**
 * @typedef {object} Line
 * @property {string} left
 * @property {string} hit
 * @property {string} right
 * @property {string} place
 * @property {Map<string, string>} columns
 */

/** @typedef {{lines: number[], typical: number[], looks_like: string | null}} LineGroup */

/**
 * @typedef {object} Share
 * @property {string} word
 * @property {string} sense
 * @property {string | null} group
 * @property {number} uses
 * @property {number} share
 * @property {number | null} low
 * @property {number | null} high
 * @property {number | null} per_million
 * @property {number} checked
 * @property {string | null} definition
 * @property {number} estimated
 * @property {number | null} precision
 * @property {string | null} parent
 */

/** @typedef {{group: string, year: number | null}} Subcorpus */

/**
 * @typedef {object} Comparison
 * @property {string} word
 * @property {string | null} first
 * @property {string | null} second
 * @property {number} chi_squared
 * @property {number} degrees_of_freedom
 * @property {number} p
 * @property {number} cramers_v
 */

/**
 * @typedef {object} Quotation
 * @property {string} word
 * @property {string} sense
 * @property {string} sentence
 * @property {number} start
 * @property {number} end
 * @property {string} file
 * @property {string} source
 */

/**
 * @typedef {object} Statistics
 * @property {number} words
 * @property {number} uses
 * @property {number} failed
 * @property {string | null} by
 * @property {Subcorpus[]} groups
 * @property {Share[]} shares
 * @property {Comparison[]} comparisons
 * @property {{word: string, sense: string, collocate: string, score: number}[]} collocates
 * @property {Quotation[]} quotations
 * @property {{word: string, looks_like: string, uses: number}[]} lookalikes
 * @property {string[]} notes
 */

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * Where the page gets all that it shows: the server, or a report's own data.
 * @typedef {object} Source
 * @property {boolean} readOnly
 * @property {string} about what a reader is told of where the senses came from
 * @property {string | null} countedBy the column that the statistics should start with
 * @property {(path: string, query?: Query) => Promise<any>} get
 * @property {(path: string, body: object) => Promise<any>} post
 * @property {(query: Query) => Promise<Blob>} download
 */

export {};

version: 1
kind: positive
about: Cross-file. Comments move from textContent to innerHTML, through a formatter that leaves their HTML alone.
labelled_by: model-labelled
description: Show bold and code in comments
before:
  web/markup.js: |
    const TYPOGRAPHY = { "--": "&ndash;", "...": "&hellip;" };

    export function inlineMarkup(text) {
      return text
        .replace(/--|\.\.\./g, (found) => TYPOGRAPHY[found])
        .replace(/\*([^*\n]{1,200})\*/g, "<strong>$1</strong>")
        .replace(/`([^`\n]{1,200})`/g, "<code>$1</code>");
    }
  web/comments.js: |
    export async function showComments(cardId, list) {
      const response = await fetch(`/api/cards/${encodeURIComponent(cardId)}/comments`);
      for (const comment of await response.json()) {
        const item = document.createElement("li");
        const author = document.createElement("b");
        const body = document.createElement("p");
        author.textContent = comment.authorName;
        body.textContent = comment.text;
        item.append(author, body);
        list.append(item);
      }
    }
after:
  web/comments.js: |
    import { inlineMarkup } from "./markup.js";

    export async function showComments(cardId, list) {
      const response = await fetch(`/api/cards/${encodeURIComponent(cardId)}/comments`);
      for (const comment of await response.json()) {
        const item = document.createElement("li");
        const author = document.createElement("b");
        const body = document.createElement("p");
        author.textContent = comment.authorName;
        body.innerHTML = inlineMarkup(comment.text);
        item.append(author, body);
        list.append(item);
      }
    }
expect:
- about: One member's comment runs as script for its readers.
  file: web/comments.js
  line: 10
  end_line: 10
  categories:
  - CWE-79

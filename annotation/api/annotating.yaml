/api/v1/studies/{slug}/next:
  post:
    parameters:
      - &slug {name: slug, in: path, required: true, schema: {type: string}}
    operationId: annotating_next
    tags: [annotating]
    security: [{token: []}]
    description: >-
      The items that the annotator holds; a new batch if they hold none.
      These calls take an annotator's token, not an API token.
    requestBody:
      content:
        application/json:
          schema:
            type: object
            properties:
              have:
                type: array
                items: {type: string}
                description: >-
                  Ids to leave out. Once three or fewer of them lack a vote, the next batch
                  is leased early.
              resume:
                type: boolean
                default: true
                description: Whether someone who has finished takes up the work that there is.
    responses:
      "200":
        description: >-
          Each item has an opaque id and the fields that its task shows, and `skipped_before` when
          it is offered for the second time.
        content:
          application/json:
            schema:
              type: object
              required: [items, progress]
              properties:
                items: {type: array, items: {type: object}}
                progress: {type: object}
                reason: {type: string, enum: [finished, all_held, paused, limit, left]}
                retry_after: {type: integer, description: "Seconds, with all_held."}
/api/v1/studies/{slug}/items/{id}/vote:
  put:
    parameters: &item
      - *slug
      - {name: id, in: path, required: true, schema: {type: string}}
    operationId: annotating_vote
    tags: [annotating]
    security: [{token: []}]
    description: Vote, or correct a vote. Sending it again changes nothing.
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [answer]
            properties:
              answer: {type: object, example: {confidence: HI, correctness: WRONG}}
              revision: {type: integer, description: A lower one than is stored changes nothing.}
              replaces:
                type: array
                items: {type: integer}
                description: >-
                  A stored vote is changed only if its revision is among these.
                  An empty list makes this a first answer, which replaces nothing.
              seconds: {type: number, description: The time spent on the item.}
              marks:
                type: array
                items: {type: object, example: {field: answer, start: 4, end: 9}}
                description: >-
                  The words that are wrong, where the study has marks_and_comments. Offsets count
                  code points of the raw text. In a list of texts, `index` says which, from 0.
                  A correction that leaves out marks or comment keeps the stored ones.
              comment: {type: string}
              offered:
                type: boolean
                description: The study allowed marks and comments when these were written.
    responses:
      "200": {description: "A vote is on disk, and `revision` says which."}
      "400": {description: "The answer is not valid; `detail` says why."}
      "404": {description: The item was never given to this annotator.}
      "409": {description: "The study has closed, so the vote cannot be changed."}
/api/v1/studies/{slug}/items/{id}/skip:
  put:
    parameters: *item
    operationId: annotating_skip
    tags: [annotating]
    security: [{token: []}]
    description: Pass an item on to others, and take back a report of it. This is not a vote.
    responses:
      "200": {description: The item is back in the queue.}
/api/v1/studies/{slug}/items/{id}/flag:
  put:
    parameters: *item
    operationId: annotating_flag
    tags: [annotating]
    security: [{token: []}]
    description: Skip an item and report it as broken. This is not a vote.
    requestBody:
      content:
        application/json:
          schema: {type: object, properties: {reason: {type: string}}}
    responses:
      "200": {description: The item is flagged for review.}
